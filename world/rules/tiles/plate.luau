--!strict
local api = require("../api")

return api.tile({
	name = "Plate",
	help = "Holds gates open while a wisp or a monster stands on it.",
	sprite = "tiles/plate.svg",
	glyph = "_",
	order = 120,
	tags = { "plate" },
})
