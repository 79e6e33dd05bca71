--!strict
local api = require("../api")

return api.rune({
	name = "Sequencer",
	help = "Lights one output at a time. Next moves on, and after the last comes the first.",
	icon = "runes/sequencer.svg",
	family = "memory",
	order = 190,
	inputs = { "next", "reset" },
	outputs = { "1", "2", "3", "4" },
	delayed = true,
	settings = {
		{ id = "length", min = 2, max = 4, default = 4, help = "How many outputs take a turn." },
	},
	memory = { turn = { max = 3 } },
	show = function(self: api.Rune): api.Shown
		return tostring(self.memory.turn:get() % self.settings.length + 1)
	end,
	take = function(self: api.Rune)
		if self:lit("reset") then
			self.memory.turn:set(0)
		elseif self:lit("next") then
			self.memory.turn:set((self.memory.turn:get() + 1) % self.settings.length)
		end
	end,
})
