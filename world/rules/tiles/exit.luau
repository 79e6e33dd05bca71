--!strict
local api = require("../api")

return api.tile({
	name = "Exit",
	help = "The way home, once no gem is left. In a sandbox it is always open.",
	sprite = "tiles/exit.svg",
	glyph = "X",
	order = 60,
	tags = { "exit", "ward" },
	enter = function(self: api.Tile, wisp: api.Actor)
		if not self.level:has("gem") or self.level:is_sandbox() then
			wisp:win("The wisp found its way home.")
		end
	end,
})
