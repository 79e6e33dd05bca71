--!strict
local api = require("../api")
local belongings = require("../lib/belongings")

return api.tile({
	name = "Gem",
	help = "The exit only opens when every gem is gathered.",
	sprite = "tiles/gem.svg",
	glyph = "*",
	order = 50,
	tags = { "gem" },
	memory = belongings.memory,
	enter = function(self: api.Tile, wisp: api.Actor)
		belongings.pick_up(self, wisp, "gem")
	end,
})
