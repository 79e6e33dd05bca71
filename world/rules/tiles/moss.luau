--!strict
local api = require("../api")

return api.tile({
	name = "Moss",
	help = "Creatures won't set foot on it.",
	sprite = "tiles/moss.svg",
	glyph = ",",
	order = 40,
	tags = { "ward" },
})
