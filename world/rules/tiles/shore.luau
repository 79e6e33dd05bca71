--!strict
local api = require("../api")

return api.tile({
	name = "Shore",
	help = "Sand that the tide floods, on a level that has one.",
	sprite = "tiles/shore.svg",
	glyph = ":",
	order = 170,
	tags = { "shore" },
})
