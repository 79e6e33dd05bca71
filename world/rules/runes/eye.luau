--!strict
local api = require("../api")

local LOOKS = { "ahead", "ahead-right", "behind-right", "behind", "behind-left", "ahead-left", "here" }

return api.rune({
	name = "Eye",
	help = "Looks along one line for a wall, a pit, moss or the like. It can't see past anything solid.",
	icon = "runes/eye.svg",
	family = "sense",
	order = 30,
	wisp = true,
	settings = {
		{ id = "look", options = LOOKS, default = "ahead", help = "Which way it looks." },
		{ id = "for", type = "tag", default = "solid", help = "What it looks for." },
		{ id = "range", min = 1, max = 8, default = 1, help = "How many cells far it sees." },
	},
	show = function(self: api.Rune): api.Shown
		for distance = 1, self.settings.range do
			local cell = self.wisp:cell(self.settings.look, distance)
			if cell:has(self.settings["for"]) then
				return true
			elseif distance == self.settings.range or cell:has("solid") then
				break
			end
		end
		return false
	end,
})
