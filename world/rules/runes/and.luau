--!strict
local api = require("../api")

return api.rune({
	name = "And",
	help = "Lit when both inputs are lit.",
	icon = "runes/and.svg",
	family = "logic",
	order = 110,
	inputs = { "a", "b" },
	show = function(self: api.Rune): api.Shown
		return self:lit("a") and self:lit("b")
	end,
})
