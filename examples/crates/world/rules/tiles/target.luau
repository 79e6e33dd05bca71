--!strict
return {
	name = "Target",
	help = "Where a crate belongs.",
	glyph = "x",
	order = 30,
	tags = { "target" },
}
