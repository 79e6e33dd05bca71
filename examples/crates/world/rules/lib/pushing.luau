--!strict
local types = require("./types")

--- A `bump` hook for a crate that stands on the tile `beneath`.
local function pushing(beneath: string): (types.Cell, types.Wisp) -> ()
	return function(crate: types.Cell, wisp: types.Wisp)
		local beyond = crate:next()
		if not beyond:has({ "solid", "wisp" }) then
			beyond:become(if beyond:has("target") then "crate-home" else "crate")
			crate:become(beneath)
			wisp:move()
		end
	end
end

return pushing
