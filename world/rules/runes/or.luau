--!strict
local api = require("../api")

return api.rune({
	name = "Or",
	help = "Lit when either input is lit.",
	icon = "runes/or.svg",
	family = "logic",
	order = 120,
	inputs = { "a", "b" },
	show = function(self: api.Rune): api.Shown
		return self:lit("a") or self:lit("b")
	end,
})
