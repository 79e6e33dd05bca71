--!strict
local api = require("../api")

return api.creature({
	name = "Shade",
	help = "Drifts ahead, and now and then stops to turn.",
	sprite = "creatures/shade.svg",
	order = 10,
	tags = { "monster" },
	avoids = { "solid", "deadly", "ward" },
	act = function(self: api.Creature)
		if self:open("ahead") and self:chance(3, 4) then
			return self:move()
		end
		return self:turn(if self:chance(1, 2) then "left" else "right")
	end,
})
