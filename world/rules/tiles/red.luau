--!strict
local api = require("../api")

return api.tile({
	name = "Red floor",
	help = "Floor that an eye can tell from the rest.",
	sprite = "tiles/red.svg",
	glyph = "r",
	order = 70,
	tags = { "red" },
})
