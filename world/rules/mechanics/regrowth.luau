--!strict
local api = require("../api")
local belongings = require("../lib/belongings")

return api.mechanic({
	name = "Regrowth",
	help = "Gems grow back where they were gathered.",
	optional = true,
	settings = {
		{ id = "every", min = 1, max = 9999, default = 100, help = "Steps from one crop to the next." },
	},
	memory = { age = { max = "every" } },
	marks = { seed = { sprite = "marks/seed.svg" } },
	enter = function(_: api.Mechanic, wisp: api.Actor)
		if wisp.memory.found:is(belongings.codes.gem) and wisp:cell():is("floor") then
			wisp:cell():mark("seed")
		end
	end,
	settle = function(self: api.Mechanic)
		if not self.memory.age:at_least(self.settings.every - 1) then
			return self.memory.age:add(1)
		end
		self.level:cells("seed"):become("gem")
		self.level:cells("seed"):unmark("seed")
		return self.memory.age:set(0)
	end,
})
