--!strict
local api = require("../api")

local function drown(_: api.Mechanic, wisp: api.Actor)
	if wisp:cell():has("water") then
		wisp:cell():flash("effects/splash.svg")
		wisp:lose("The tide took the wisp.")
	end
end

return api.mechanic({
	name = "Tide",
	help = "Floods the shore every few steps, and a wisp in the water is lost.",
	optional = true,
	settings = {
		{ id = "low", min = 1, max = 999, default = 6, help = "Steps that the shore stays dry." },
		{ id = "high", min = 1, max = 999, default = 3, help = "Steps that it stays flooded." },
	},
	memory = { age = { max = 2000 } },
	marks = { water = { sprite = "marks/water.svg", tags = { "deadly" } } },
	settle = function(self: api.Mechanic)
		local age, low = self.memory.age, self.settings.low
		if age:at_least(low + self.settings.high - 1) then
			self.level:cells("water"):unmark("water")
			return age:set(0)
		elseif age:is(low - 1) then
			self.level:cells("shore"):mark("water")
			self.level:sound("sounds/tide.wav")
		end
		return age:add(1)
	end,
	enter = drown,
	tend = drown,
	status = function(self: api.Mechanic): string?
		local left = self.settings.low - self.memory.age:get()
		return if left > 0 then `Tide in {left}` else "High tide"
	end,
})
