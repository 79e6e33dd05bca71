--!strict
local api = require("../api")

return api.rune({
	name = "Move",
	help = "Moves the wisp forward, to the cell ahead, after any turn.",
	icon = "runes/move.svg",
	family = "action",
	order = 220,
	inputs = { "in" },
	wisp = true,
	wishes = { "move" },
	take = function(self: api.Rune)
		if self:lit("in") then
			self.wisp:wish("move")
		end
	end,
})
