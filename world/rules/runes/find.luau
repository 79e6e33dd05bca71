--!strict
local api = require("../api")
local belongings = require("../lib/belongings")

return api.rune({
	name = "Find",
	help = "Lit for one step after the wisp picks something up.",
	icon = "runes/find.svg",
	family = "sense",
	order = 90,
	wisp = true,
	memory = belongings.memory,
	settings = {
		{ id = "what", options = { "anything", "gem", "key" }, help = "What it cares about." },
	},
	show = function(self: api.Rune): api.Shown
		local found, what = self.wisp.memory.found, self.settings.what
		return if what == "anything" then found:at_least(1) else found:is(belongings.codes[what])
	end,
})
