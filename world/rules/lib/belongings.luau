--!strict
-- What a wisp carries, for the tiles that give and take it and the runes that sense it.
local api = require("../api")

local belongings = {}

belongings.memory = {
	gem = { max = 99, of = "wisp" },
	key = { max = 9, of = "wisp" },
	-- What it picked up in its last move: nothing, or one of `belongings.codes`.
	found = { max = 2, of = "wisp" },
} :: { [string]: api.Declared }

belongings.codes = { gem = 1, key = 2 } :: { [string]: number }

function belongings.pick_up(tile: api.Tile, wisp: api.Actor, thing: string)
	tile:become("floor")
	wisp.memory[thing]:add(1)
	wisp.memory.found:set(belongings.codes[thing])
	tile:flash("effects/sparkle.svg")
	tile:sound("sounds/gem.wav")
end

return belongings
