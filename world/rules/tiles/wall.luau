--!strict
local api = require("../api")

return api.tile({
	name = "Wall",
	help = "Nothing gets through.",
	sprite = "tiles/wall.svg",
	glyph = "#",
	order = 20,
	tags = { "solid" },
})
