--!strict
local api = require("../api")
local belongings = require("../lib/belongings")

return api.rune({
	name = "Pouch",
	help = "Lit while the wisp carries enough of something.",
	icon = "runes/pouch.svg",
	family = "sense",
	order = 80,
	wisp = true,
	memory = belongings.memory,
	settings = {
		{ id = "holds", options = { "key", "gem" }, help = "What it counts." },
		{ id = "count", min = 1, max = 9, help = "How many are enough." },
	},
	show = function(self: api.Rune): api.Shown
		return self.wisp.memory[self.settings.holds]:at_least(self.settings.count)
	end,
})
