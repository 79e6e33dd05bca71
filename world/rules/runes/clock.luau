--!strict
local api = require("../api")

return api.rune({
	name = "Clock",
	help = "A timer: lit for one step in every few. Reset starts the wait again.",
	icon = "runes/clock.svg",
	family = "memory",
	order = 180,
	inputs = { "reset" },
	delayed = true,
	settings = {
		{ id = "every", min = 2, max = 9999, default = 4, help = "Steps from one beat to the next." },
	},
	memory = { waited = { max = "every" } },
	show = function(self: api.Rune): api.Shown
		return self.memory.waited:at_least(self.settings.every - 1)
	end,
	take = function(self: api.Rune)
		if self:lit("reset") or self.memory.waited:at_least(self.settings.every - 1) then
			self.memory.waited:set(0)
		else
			self.memory.waited:add(1)
		end
	end,
})
