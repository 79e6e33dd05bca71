--!strict
local api = require("../api")
local belongings = require("../lib/belongings")

return api.tile({
	name = "Door",
	help = "Solid, until a wisp walks into it with a key.",
	sprite = "tiles/door.svg",
	glyph = "D",
	order = 110,
	tags = { "solid", "door" },
	memory = belongings.memory,
	bump = function(self: api.Tile, wisp: api.Actor)
		if wisp.memory.key:at_least(1) then
			wisp.memory.key:add(-1)
			self:become("floor")
			self:sound("sounds/door.wav")
			wisp:move_to(self)
		end
	end,
})
