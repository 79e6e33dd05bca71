--!strict
local api = require("../api")

local SIDES: { [string]: string } = {
	["ahead"] = "ahead",
	["ahead-right"] = "right",
	["behind-right"] = "right",
	["behind"] = "behind",
	["behind-left"] = "left",
	["ahead-left"] = "left",
}

return api.rune({
	name = "Bearing",
	help = "A scent with a direction: lights the side on which the nearest one lies.",
	icon = "runes/bearing.svg",
	family = "sense",
	order = 50,
	wisp = true,
	outputs = { "left", "ahead", "right", "behind" },
	settings = {
		{ id = "for", type = "tag", default = "monster", help = "What it smells." },
		{ id = "range", min = 1, max = 8, default = 4, help = "How many cells far it smells." },
	},
	show = function(self: api.Rune): api.Shown
		local here = self.wisp:cell()
		local nearest = here:nearest(self.settings["for"], self.settings.range)
		return if nearest then SIDES[here:way_to(nearest)] else nil
	end,
})
