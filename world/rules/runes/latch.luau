--!strict
local api = require("../api")

return api.rune({
	name = "Latch",
	help = "Remembers: it stays lit from a set until a reset. Reset wins.",
	icon = "runes/latch.svg",
	family = "memory",
	order = 160,
	inputs = { "set", "reset" },
	delayed = true,
	memory = { on = { max = 1 } },
	show = function(self: api.Rune): api.Shown
		return self.memory.on:is(true)
	end,
	take = function(self: api.Rune)
		if self:lit("reset") then
			self.memory.on:set(false)
		elseif self:lit("set") then
			self.memory.on:set(true)
		end
	end,
})
