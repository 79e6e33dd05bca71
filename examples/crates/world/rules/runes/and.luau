--!strict
local types = require("../lib/types")

return {
	name = "And",
	help = "Lit when both inputs are lit.",
	family = "logic",
	order = 40,
	inputs = { "a", "b" },
	show = function(self: types.Rune): boolean
		return self:lit("a") and self:lit("b")
	end,
}
