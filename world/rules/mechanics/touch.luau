--!strict
local api = require("../api")

return api.mechanic({
	name = "Touch",
	help = "A wisp that meets a monster is lost, whichever of them moved.",
	meet = function(_: api.Mechanic, mover: api.Actor, other: api.Actor)
		if mover:is("wisp") and other:is("monster") then
			mover:lose("The wisp ran into a monster.")
		elseif mover:is("monster") and other:is("wisp") then
			other:lose("A monster caught the wisp.")
		end
	end,
})
