--!strict
local api = require("../api")

return api.rune({
	name = "Erase",
	help = "Wipes the dust off the wisp's cell before it moves. It wins over a lit mark.",
	icon = "runes/erase.svg",
	family = "action",
	order = 260,
	inputs = { "in" },
	wisp = true,
	wishes = { "erase" },
	marks = { dust = { sprite = "marks/dust.svg" } },
	take = function(self: api.Rune)
		if self:lit("in") then
			self.wisp:wish("erase")
		end
	end,
	act = function(self: api.Rune)
		if self:lit("in") then
			self.wisp:cell():unmark("dust")
		end
	end,
})
