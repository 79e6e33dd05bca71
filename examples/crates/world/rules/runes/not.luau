--!strict
local types = require("../lib/types")

return {
	name = "Not",
	help = "Lit when its input is dark.",
	family = "logic",
	order = 30,
	inputs = { "in" },
	show = function(self: types.Rune): boolean
		return not self:lit("in")
	end,
}
