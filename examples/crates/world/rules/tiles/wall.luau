--!strict
return {
	name = "Wall",
	help = "Stops wisps and crates.",
	glyph = "#",
	order = 20,
	tags = { "solid", "wall" },
}
