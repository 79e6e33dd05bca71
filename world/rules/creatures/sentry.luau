--!strict
local api = require("../api")

return api.creature({
	name = "Sentry",
	help = "Marches to and fro in a straight line.",
	sprite = "creatures/sentry.svg",
	order = 20,
	tags = { "monster" },
	avoids = { "solid", "deadly", "ward" },
	act = function(self: api.Creature)
		if self:open("ahead") then
			return self:move()
		end
		return self:turn("about")
	end,
})
