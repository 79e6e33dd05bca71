--!strict
return {
	name = "Spark",
	help = "Always lit.",
	family = "sense",
	order = 10,
	show = function(): boolean
		return true
	end,
}
