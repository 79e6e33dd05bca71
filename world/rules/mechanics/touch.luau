--!strict
local api = require("../api")

return api.mechanic({
	name = "Touch",
	help = "A wisp that meets a monster is lost, whichever of them moved.",
	meet = function(_: api.Mechanic, mover: api.Actor, other: api.Actor)
		if mover:has("wisp") and other:has("monster") then
			mover:lose("The wisp ran into a monster.")
		elseif mover:has("monster") and other:has("wisp") then
			other:lose("A monster caught the wisp.")
		end
	end,
})
