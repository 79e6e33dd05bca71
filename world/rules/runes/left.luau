--!strict
local api = require("../api")

return api.rune({
	name = "Left",
	help = "Turns the wisp 60° to its left.",
	icon = "runes/left.svg",
	family = "action",
	order = 230,
	inputs = { "in" },
	wisp = true,
	wishes = { "left" },
	take = function(self: api.Rune)
		if self:lit("in") then
			self.wisp:wish("left")
		end
	end,
})
