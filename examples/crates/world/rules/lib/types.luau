--!strict
-- The part of the API that this world uses. `runeloom init` writes all of it, as `api.luau`.

export type Cell = {
	next: (self: Cell) -> Cell,
	has: (self: Cell, tags: string | { string }) -> boolean,
	become: (self: Cell, tile: string) -> (),
}

export type Wisp = {
	cell: (self: Wisp, way: string, distance: number) -> Cell,
	wants: (self: Wisp, wish: string) -> boolean,
	wish: (self: Wisp, wish: string) -> (),
	turn: (self: Wisp, way: string) -> (),
	move: (self: Wisp) -> (),
}

export type Level = {
	has: (self: Level, tag: string) -> boolean,
	count: (self: Level, tag: string) -> number,
	win: (self: Level, reason: string) -> (),
}

export type Rune = {
	settings: { [string]: any },
	wisp: Wisp,
	lit: (self: Rune, input: string) -> boolean,
}

export type Mechanic = { level: Level }

return {}
