--!strict
local api = require("../api")

local FACINGS = { "east", "south-east", "south-west", "west", "north-west", "north-east" }

return api.rune({
	name = "Compass",
	help = "Lit while the wisp faces the way that you set.",
	icon = "runes/compass.svg",
	family = "sense",
	order = 70,
	wisp = true,
	settings = {
		{ id = "way", options = FACINGS, default = "east", help = "The facing that lights it." },
	},
	show = function(self: api.Rune): api.Shown
		return self.wisp:facing() == self.settings.way
	end,
})
