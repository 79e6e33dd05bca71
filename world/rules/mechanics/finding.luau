--!strict
local api = require("../api")
local belongings = require("../lib/belongings")

return api.mechanic({
	name = "Finding",
	help = "What a wisp has just picked up is news for one step only.",
	-- Before walking, which may pick up the next thing.
	order = -10,
	memory = belongings.memory,
	steer = function(_: api.Mechanic, wisp: api.Actor)
		wisp.memory.found:set(0)
	end,
})
