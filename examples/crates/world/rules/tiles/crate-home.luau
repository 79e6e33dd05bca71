--!strict
local pushing = require("../lib/pushing")

return {
	name = "Crate at home",
	help = "A crate on a target. One more push moves it off again.",
	glyph = "O",
	order = 50,
	tags = { "solid", "home" },
	bump = pushing("target"),
}
