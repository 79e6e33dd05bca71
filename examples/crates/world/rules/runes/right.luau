--!strict
local types = require("../lib/types")

return {
	name = "Right",
	help = "Turns the wisp to its right.",
	family = "action",
	order = 70,
	inputs = { "in" },
	wisp = true,
	wishes = { "right" },
	take = function(self: types.Rune)
		if self:lit("in") then
			self.wisp:wish("right")
		end
	end,
}
