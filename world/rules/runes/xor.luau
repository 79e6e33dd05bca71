--!strict
local api = require("../api")

return api.rune({
	name = "Xor",
	help = "Lit when exactly one input is lit.",
	icon = "runes/xor.svg",
	family = "logic",
	order = 130,
	inputs = { "a", "b" },
	show = function(self: api.Rune): api.Shown
		return self:lit("a") ~= self:lit("b")
	end,
})
