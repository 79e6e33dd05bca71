--!strict
local api = require("../api")
local gates = require("../lib/gates")

return api.tile({
	name = "Gate",
	help = "Solid, but for while its plate is pressed.",
	sprite = "tiles/gate.svg",
	glyph = "=",
	order = 130,
	tags = { "solid", "gate" },
	settings = gates.settings,
	settle = function(self: api.Tile)
		if gates.is_held_open(self) then
			self:become("open-gate")
			self:sound("sounds/door.wav")
		end
	end,
})
