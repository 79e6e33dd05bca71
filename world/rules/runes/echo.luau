--!strict
local api = require("../api")

return api.rune({
	name = "Echo",
	help = "A delay: lit when its input was lit in the step before.",
	icon = "runes/echo.svg",
	family = "memory",
	order = 140,
	inputs = { "in" },
	delayed = true,
	memory = { on = { max = 1 } },
	show = function(self: api.Rune): api.Shown
		return self.memory.on:is(true)
	end,
	take = function(self: api.Rune)
		self.memory.on:set(self:lit("in"))
	end,
})
