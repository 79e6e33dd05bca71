--!strict
return {
	name = "Floor",
	help = "Bare boards.",
	glyph = ".",
	order = 10,
}
