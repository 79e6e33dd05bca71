--!strict
local api = require("../api")

return api.tile({
	name = "Floor",
	help = "Plain ground.",
	sprite = "tiles/floor.svg",
	glyph = ".",
	order = 10,
})
