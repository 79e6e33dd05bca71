--!strict
local api = require("../api")

return api.rune({
	name = "Toggle",
	help = "Each lit input flips it on or off.",
	icon = "runes/toggle.svg",
	family = "memory",
	order = 150,
	inputs = { "in" },
	delayed = true,
	memory = { on = { max = 1 } },
	show = function(self: api.Rune): api.Shown
		return self.memory.on:is(true)
	end,
	take = function(self: api.Rune)
		if self:lit("in") then
			self.memory.on:cycle()
		end
	end,
})
