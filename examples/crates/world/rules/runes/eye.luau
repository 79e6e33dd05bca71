--!strict
local types = require("../lib/types")

return {
	name = "Eye",
	help = "Lit when it sees something along one line, up to the first solid cell.",
	family = "sense",
	order = 20,
	wisp = true,
	settings = {
		{ id = "look", options = { "ahead", "ahead-left", "ahead-right" }, help = "Which way it looks." },
		{ id = "for", type = "tag", default = "crate", help = "What it looks for." },
		{ id = "range", min = 1, max = 8, help = "How many cells far it sees." },
	} :: { { [string]: any } },
	show = function(self: types.Rune): boolean
		for distance = 1, self.settings.range do
			local cell = self.wisp:cell(self.settings.look, distance)
			if cell:has({ self.settings["for"], "solid" }) then
				return cell:has(self.settings["for"])
			end
		end
		return false
	end,
}
