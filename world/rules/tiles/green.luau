--!strict
local api = require("../api")

return api.tile({
	name = "Green floor",
	help = "Floor that an eye can tell from the rest.",
	sprite = "tiles/green.svg",
	glyph = "g",
	order = 80,
	tags = { "green" },
})
