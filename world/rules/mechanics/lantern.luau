--!strict
local api = require("../api")
local belongings = require("../lib/belongings")

local function refill(self: api.Mechanic, wisp: api.Actor)
	if wisp.memory.found:is(belongings.codes.gem) then
		self.memory.burnt:set(0)
	end
end

return api.mechanic({
	name = "Lantern",
	help = "The wisps share a lantern that burns down. A gem fills it again.",
	optional = true,
	settings = {
		{ id = "oil", min = 1, max = 9999, default = 30, help = "Steps that a full lantern lasts." },
	},
	memory = { burnt = { max = "oil" } },
	-- At once, so that a gem saves the last step, and again after that step has burnt its oil.
	enter = refill,
	tend = refill,
	settle = function(self: api.Mechanic)
		if self.memory.burnt:at_least(self.settings.oil - 1) then
			self.level:lose("The lantern went out.")
			return self.memory.burnt:set(0)
		end
		return self.memory.burnt:add(1)
	end,
	status = function(self: api.Mechanic): string?
		return `Lantern: {self.settings.oil - self.memory.burnt:get()}`
	end,
})
