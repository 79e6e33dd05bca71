--!strict
local api = require("../api")

return api.rune({
	name = "Spark",
	help = "Always lit.",
	icon = "runes/spark.svg",
	family = "sense",
	order = 10,
	show = function(): api.Shown
		return true
	end,
})
