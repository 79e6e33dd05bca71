--!strict
local api = require("../api")
local gates = require("../lib/gates")

return api.tile({
	name = "Open gate",
	help = "Closes when its plate is let go, but never on anyone.",
	sprite = "tiles/open-gate.svg",
	order = 140,
	tags = { "gate" },
	settings = gates.settings,
	settle = function(self: api.Tile)
		if not gates.is_held_open(self) and not gates.is_occupied(self) then
			self:become("gate")
		end
	end,
})
