--!strict
local api = require("../api")

return api.rune({
	name = "Not",
	help = "Inverts: lit when its input is dark.",
	icon = "runes/not.svg",
	family = "logic",
	order = 100,
	inputs = { "in" },
	show = function(self: api.Rune): api.Shown
		return not self:lit("in")
	end,
})
