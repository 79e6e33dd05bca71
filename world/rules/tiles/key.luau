--!strict
local api = require("../api")
local belongings = require("../lib/belongings")

return api.tile({
	name = "Key",
	help = "A wisp picks it up, and spends it on a door.",
	sprite = "tiles/key.svg",
	glyph = "k",
	order = 100,
	tags = { "key" },
	memory = belongings.memory,
	enter = function(self: api.Tile, wisp: api.Actor)
		belongings.pick_up(self, wisp, "key")
	end,
})
