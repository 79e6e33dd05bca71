--!strict
local types = require("../lib/types")

return {
	name = "Walking",
	help = "A wisp turns as its runes wish, then moves.",
	wishes = { "move", "left", "right" },
	steer = function(_: types.Mechanic, wisp: types.Wisp)
		for _, side in { "left", "right" } do
			if wisp:wants(side) then
				wisp:turn(side)
			end
		end
		if wisp:wants("move") then
			wisp:move()
		end
	end,
}
