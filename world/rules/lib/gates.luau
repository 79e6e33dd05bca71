--!strict
-- What a gate has in common with the open gate that it becomes.
local api = require("../api")

local gates = {}

local WEIGHT = { "wisp", "monster" }

gates.settings = {
	{ id = "plate", type = "cell", help = "The plate that opens it. With none, any plate does." },
} :: { api.Setting }

function gates.is_occupied(cell: api.Cell): boolean
	return cell:has(WEIGHT)
end

function gates.is_held_open(gate: api.Tile): boolean
	local plate: api.Cell? = gate.settings.plate
	local pressed = { all = "plate", any = WEIGHT }
	return if plate then plate:has(pressed) else gate.level:has(pressed)
end

return gates
