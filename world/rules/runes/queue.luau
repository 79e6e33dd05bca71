--!strict
local api = require("../api")

return api.rune({
	name = "Queue",
	help = "Keeps lit and dark values, and shows the oldest. Push keeps the value; pop drops the oldest first.",
	icon = "runes/queue.svg",
	family = "memory",
	order = 210,
	inputs = { "value", "push", "pop" },
	outputs = { "front", "empty" },
	delayed = true,
	settings = {
		{ id = "size", min = 1, max = 32, default = 8, help = "How many it holds. A full one takes no more." },
	},
	memory = { values = { max = 1, capacity = "size" } },
	show = function(self: api.Rune): api.Shown
		local value = self.memory.values:first()
		return { front = value == 1, empty = value == nil }
	end,
	take = function(self: api.Rune)
		if self:lit("pop") then
			self.memory.values:shift()
		end
		if self:lit("push") then
			self.memory.values:push(self:lit("value"))
		end
	end,
})
