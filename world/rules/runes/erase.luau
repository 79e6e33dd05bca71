--!strict
local api = require("../api")

return api.rune({
	name = "Erase",
	help = "Wipes the dust off the wisp's cell before it moves.",
	icon = "runes/erase.svg",
	family = "action",
	order = 260,
	inputs = { "in" },
	wisp = true,
	marks = { dust = { sprite = "marks/dust.svg" } },
	act = function(self: api.Rune)
		if self:lit("in") then
			self.wisp:cell():unmark("dust")
		end
	end,
})
