--!strict
local types = require("../lib/types")

return {
	name = "Tidying",
	help = "The level is won when every crate is on a target.",
	settle = function(self: types.Mechanic)
		if not self.level:has("crate") then
			self.level:win("Every crate is home.")
		end
	end,
	status = function(self: types.Mechanic): string
		return `Crates to go: {self.level:count("crate")}`
	end,
}
