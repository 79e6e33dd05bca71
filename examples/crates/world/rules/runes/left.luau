--!strict
local types = require("../lib/types")

return {
	name = "Left",
	help = "Turns the wisp to its left.",
	family = "action",
	order = 60,
	inputs = { "in" },
	wisp = true,
	wishes = { "left" },
	take = function(self: types.Rune)
		if self:lit("in") then
			self.wisp:wish("left")
		end
	end,
}
