--!strict
local api = require("../api")

return api.tile({
	name = "Pit",
	help = "A wisp that enters is lost. Creatures keep clear.",
	sprite = "tiles/pit.svg",
	glyph = "~",
	order = 30,
	tags = { "deadly" },
	enter = function(_: api.Tile, wisp: api.Actor)
		wisp:lose("The wisp fell into a pit.")
	end,
})
