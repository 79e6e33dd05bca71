--!strict
local api = require("../api")

return api.tile({
	name = "Blue floor",
	help = "Floor that an eye can tell from the rest.",
	sprite = "tiles/blue.svg",
	glyph = "b",
	order = 90,
	tags = { "blue" },
})
