--!strict
local api = require("../api")

return api.creature({
	name = "Toad",
	help = "Leaps two cells, but shows a step before where it will land.",
	sprite = "creatures/toad.svg",
	order = 40,
	tags = { "monster" },
	avoids = { "solid", "deadly", "ward" },
	memory = { crouching = { max = 1 } },
	marks = { warning = { sprite = "marks/warning.svg", fades = true } },
	act = function(self: api.Creature)
		local landing = self:cell("ahead", 2)
		local can_leap = self:open(landing) and not self:cell("ahead"):has("solid")
		if self.memory.crouching:is(true) then
			self.memory.crouching:set(false)
			if can_leap then
				self:move_to(landing)
			end
		elseif can_leap and self:chance(1, 2) then
			self.memory.crouching:set(true)
			landing:mark("warning")
		else
			self:turn(if self:chance(1, 2) then "left" else "right")
		end
	end,
})
