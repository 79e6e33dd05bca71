--!strict
local api = require("../api")

return api.rune({
	name = "Scent",
	help = "Lit when a monster or the like is near, in any direction and through walls.",
	icon = "runes/scent.svg",
	family = "sense",
	order = 40,
	wisp = true,
	settings = {
		{ id = "for", type = "tag", default = "monster", help = "What it smells." },
		{ id = "range", min = 1, max = 8, default = 2, help = "How many cells far it smells." },
	},
	show = function(self: api.Rune): api.Shown
		return self.wisp:cell():near(self.settings["for"], self.settings.range)
	end,
})
