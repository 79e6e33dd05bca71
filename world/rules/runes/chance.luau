--!strict
local api = require("../api")

return api.rune({
	name = "Chance",
	help = "Lit at random, with the odds that you set, drawn afresh each step.",
	icon = "runes/chance.svg",
	family = "sense",
	order = 20,
	settings = {
		{ id = "odds", type = "odds", max = 1000, default = { 1, 2 }, help = "How often it is lit." },
	},
	show = function(self: api.Rune): api.Shown
		return self:chance(self.settings.odds[1], self.settings.odds[2])
	end,
})
