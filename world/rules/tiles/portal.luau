--!strict
local api = require("../api")

return api.tile({
	name = "Portal",
	help = "A wisp comes out of its partner, and moves on one cell.",
	sprite = "tiles/portal.anim.toml",
	glyph = "O",
	order = 160,
	tags = { "portal" },
	settings = {
		{ id = "to", type = "cell", help = "Its partner. With none, the nearest other portal." },
	},
	enter = function(self: api.Tile, wisp: api.Actor)
		local partner: api.Cell? = self.settings.to or self:nearest("portal")
		if not partner or not wisp:open(partner) then
			return
		end
		self:flash("effects/swirl.svg")
		partner:flash("effects/swirl.svg")
		self:sound("sounds/portal.wav")
		if partner:has("portal") then
			wisp:put(partner)
			wisp:move()
		else
			wisp:move_to(partner)
		end
	end,
})
