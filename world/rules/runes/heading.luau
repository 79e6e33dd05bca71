--!strict
local api = require("../api")

return api.rune({
	name = "Heading",
	help = "Tells where the nearest creature is going: closer or away, and to the wisp's left or right.",
	icon = "runes/heading.svg",
	family = "sense",
	order = 60,
	wisp = true,
	outputs = { "closer", "away", "left", "right" },
	settings = {
		{ id = "for", type = "tag", default = "monster", help = "Whom it watches." },
		{ id = "range", min = 1, max = 8, default = 3, help = "How many cells far it watches." },
	},
	show = function(self: api.Rune): api.Shown
		local here = self.wisp:cell()
		local cell = here:nearest(self.settings["for"], self.settings.range)
		local other = if cell then cell:actor(self.settings["for"]) else nil
		if not other then
			return nil
		end
		local gain = here:distance_to(other:cell()) - here:distance_to(other:cell("ahead"))
		local way = other:facing(self.wisp)
		return {
			closer = gain > 0,
			away = gain < 0,
			left = way == "ahead-left" or way == "behind-left",
			right = way == "ahead-right" or way == "behind-right",
		}
	end,
})
