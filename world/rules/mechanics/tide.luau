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
		local is_over = age:at_least(low + self.settings.high - 1)
		-- Each step, since the shore and the settings can be edited in the middle of a tide.
		if age:at_least(low - 1) and not is_over then
			self.level:cells("shore"):mark("water")
		else
			self.level:cells("water"):unmark("water")
		end
		if age:is(low - 1) then
			self.level:sound("sounds/tide.wav")
		end
		if is_over then
			age:set(0)
		else
			age:add(1)
		end
	end,
	enter = drown,
	tend = drown,
	status = function(self: api.Mechanic): string?
		local left = self.settings.low - self.memory.age:get()
		return if left > 0 then `Tide in {left}` else "High tide"
	end,
})
