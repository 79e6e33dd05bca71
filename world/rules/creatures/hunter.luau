--!strict
local api = require("../api")

local function sees_a_wisp(hunter: api.Creature, way: api.Way): boolean
	for distance = 1, hunter.settings.sight do
		local cell = hunter:cell(way, distance)
		if cell:has({ "wisp", "solid" }) then
			return cell:has("wisp")
		end
	end
	return false
end

return api.creature({
	name = "Hunter",
	help = "Runs at a wisp that it sees ahead or to either side. Until then it waits, and slowly looks around.",
	sprite = "creatures/hunter.svg",
	order = 30,
	tags = { "monster" },
	avoids = { "solid", "deadly", "ward" },
	settings = {
		{ id = "sight", min = 1, max = 8, default = 4, help = "How many cells far it sees." },
	},
	act = function(self: api.Creature)
		for _, way in { "ahead", "ahead-left", "ahead-right" } do
			if sees_a_wisp(self, way) then
				self:cell():flash("effects/alert.svg")
				self:turn(way)
				return self:move()
			end
		end
		return self:turn("right")
	end,
})
