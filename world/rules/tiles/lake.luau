--!strict
local api = require("../api")

return api.tile({
	name = "Lake",
	help = "Deep water. A wisp that enters is lost.",
	sprite = "tiles/lake.svg",
	glyph = "w",
	order = 180,
	tags = { "deadly" },
	enter = function(self: api.Tile, wisp: api.Actor)
		self:flash("effects/splash.svg")
		wisp:lose("The wisp sank in the lake.")
	end,
})
