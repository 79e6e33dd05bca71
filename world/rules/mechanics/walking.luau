--!strict
local api = require("../api")

return api.mechanic({
	name = "Walking",
	help = "A wisp turns as its runes wish, then moves. Left and right cancel.",
	wishes = { "move", "left", "right" },
	steer = function(_: api.Mechanic, wisp: api.Actor)
		local left, right = wisp:wants("left"), wisp:wants("right")
		if left ~= right then
			wisp:turn(if left then "left" else "right")
		end
		if wisp:wants("move") then
			wisp:move()
		end
	end,
})
