--!strict
local pushing = require("../lib/pushing")

return {
	name = "Crate",
	help = "A wisp that walks into it pushes it one cell.",
	glyph = "o",
	order = 40,
	tags = { "solid", "crate" },
	bump = pushing("floor"),
}
