--!strict
local types = require("../lib/types")

return {
	name = "Move",
	help = "Moves the wisp one cell ahead, after any turn.",
	family = "action",
	order = 50,
	inputs = { "in" },
	wisp = true,
	wishes = { "move" },
	take = function(self: types.Rune)
		if self:lit("in") then
			self.wisp:wish("move")
		end
	end,
}
