--!strict
local api = require("../api")

return api.rune({
	name = "Right",
	help = "Turns the wisp 60° to its right.",
	icon = "runes/right.svg",
	family = "action",
	order = 240,
	inputs = { "in" },
	wisp = true,
	wishes = { "right" },
	take = function(self: api.Rune)
		if self:lit("in") then
			self.wisp:wish("right")
		end
	end,
})
