--!strict
local api = require("../api")

return api.tile({
	name = "Ice",
	help = "A wisp slides on until something stops it.",
	sprite = "tiles/ice.svg",
	glyph = "-",
	order = 150,
	tags = { "ice" },
	enter = function(_: api.Tile, wisp: api.Actor)
		wisp:move()
	end,
})
