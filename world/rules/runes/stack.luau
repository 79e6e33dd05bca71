--!strict
local api = require("../api")

return api.rune({
	name = "Stack",
	help = "Keeps lit and dark values, and shows the newest. Push keeps the value; pop drops the newest first.",
	icon = "runes/stack.svg",
	family = "memory",
	order = 200,
	inputs = { "value", "push", "pop" },
	outputs = { "top", "empty" },
	delayed = true,
	settings = {
		{ id = "size", min = 1, max = 32, default = 8, help = "How many it holds. A full one takes no more." },
	},
	memory = { values = { max = 1, capacity = "size" } },
	show = function(self: api.Rune): api.Shown
		local value = self.memory.values:last()
		return { top = value == 1, empty = value == nil }
	end,
	take = function(self: api.Rune)
		if self:lit("pop") then
			self.memory.values:pop()
		end
		if self:lit("push") then
			self.memory.values:push(self:lit("value"))
		end
	end,
})
