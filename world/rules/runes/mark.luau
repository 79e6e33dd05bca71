--!strict
local api = require("../api")

return api.rune({
	name = "Mark",
	help = "Leaves dust on the wisp's cell before it moves. An eye or a scent can find it again.",
	icon = "runes/mark.svg",
	family = "action",
	order = 250,
	inputs = { "in" },
	wisp = true,
	wishes = { "erase" },
	marks = { dust = { sprite = "marks/dust.svg" } },
	act = function(self: api.Rune)
		if self:lit("in") and not self.wisp:wants("erase") then
			self.wisp:cell():mark("dust")
		end
	end,
})
