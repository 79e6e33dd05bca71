--!strict
local api = require("../api")

return api.rune({
	name = "Counter",
	help = "Counts the steps in which up is lit, and lights when it gets there. Reset wins.",
	icon = "runes/counter.svg",
	family = "memory",
	order = 170,
	inputs = { "up", "reset" },
	delayed = true,
	settings = {
		{ id = "to", min = 1, max = 9999, default = 2, help = "The count at which it lights and stops." },
	},
	memory = { count = { max = "to" } },
	show = function(self: api.Rune): api.Shown
		return self.memory.count:is(self.settings.to)
	end,
	take = function(self: api.Rune)
		if self:lit("reset") then
			self.memory.count:set(0)
		elseif self:lit("up") then
			self.memory.count:add(1)
		end
	end,
})
