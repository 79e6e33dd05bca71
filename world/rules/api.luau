--!strict
-- The types of all that a rule can declare and do. A rule that requires this file and wraps itself in
-- `api.rune`, `api.tile`, `api.creature` or `api.mechanic` gets completion and checks in an editor.
--
-- A hook asks questions, which all see the state as the hook found it, and names effects, which
-- apply in order after it returns.

--- `ahead`, `ahead-right` (`right`), `behind-right`, `behind` (`about`), `behind-left`,
--- `ahead-left` (`left`), `here`, or a facing such as `north-east`.
export type Way = string

--- A tag, a list of tags of which any will do, or a table with `any`, `all` and `none`.
export type Filter = string | { string } | { any: Tags?, all: Tags?, none: Tags? }
export type Tags = string | { string }

--- A whole number from 0 to its `max`. It starts at 0. `true` and `false` stand for 1 and 0.
--- It is not itself a number: `count == 0` is always false and `if count` always true, so ask `is`.
export type Register = {
	--- Each value is a path of its own, so prefer `is` and `at_least` for large registers.
	get: (self: Register) -> number,
	--- Does it hold this value?
	is: (self: Register, value: number | boolean) -> boolean,
	--- Does it hold this value, or more?
	at_least: (self: Register, value: number) -> boolean,
	--- Like every effect, it applies after the hook returns.
	set: (self: Register, value: number | boolean) -> (),
	--- Adds 1, or `amount`, and stops at 0 and at `max`.
	add: (self: Register, amount: number?) -> (),
	--- Adds 1, or `amount`, and wraps around.
	cycle: (self: Register, amount: number?) -> (),
}

--- Up to `capacity` whole numbers from 0 to `max`. It starts empty.
export type List = {
	--- How many numbers it holds now.
	length: (self: List) -> number,
	--- Does it hold none?
	is_empty: (self: List) -> boolean,
	--- Does it hold as many as its declared `capacity`?
	is_full: (self: List) -> boolean,
	--- The oldest, or `nil` if it is empty.
	first: (self: List) -> number?,
	--- The newest, or `nil` if it is empty.
	last: (self: List) -> number?,
	--- Counted from 1.
	item: (self: List, index: number) -> number?,
	--- Adds at the end. It does nothing to a full list.
	push: (self: List, value: number | boolean) -> (),
	--- Takes away the last.
	pop: (self: List) -> (),
	--- Takes away the first.
	shift: (self: List) -> (),
	--- Takes away all.
	clear: (self: List) -> (),
}

export type Memory = { [string]: Register & List }

--- A cell faces the way of the actor that it came from. Its tags are those of its tile, its marks and
--- the actors on it, but an actor never sees itself. `==` asks whether two are the same cell.
export type Cell = {
	--- The cell 1, or `distance`, along a way; ahead if none is given.
	next: (self: Cell, way: Way?, distance: number?) -> Cell,
	--- Do its tags match? For a kind of tile, such as `wall`, use `is`.
	has: (self: Cell, filter: Filter) -> boolean,
	--- Is its tile of this kind?
	is: (self: Cell, tile: string) -> boolean,
	--- Does any cell within `range` (up to 16) match, this one included?
	near: (self: Cell, filter: Filter, range: number) -> boolean,
	--- The nearest other cell that matches, within `range` or anywhere on the map.
	nearest: (self: Cell, filter: Filter, range: number?) -> Cell?,
	--- The first wisp or creature on it.
	actor: (self: Cell, filter: Filter?) -> Actor?,
	--- The way, such as `ahead-left`, that points most nearly at `other`, or `here`.
	way_to: (self: Cell, other: Cell) -> Way,
	--- In moves, as if nothing were in the way.
	distance_to: (self: Cell, other: Cell) -> number,
	--- Changes its tile. It keeps its marks and its settings.
	become: (self: Cell, tile: string) -> (),
	--- Lays a mark that a rule has declared in `marks`.
	mark: (self: Cell, mark: string) -> (),
	--- Wipes that mark, if it is there.
	unmark: (self: Cell, mark: string) -> (),
	--- Makes a creature, which first acts in the next step.
	spawn: (self: Cell, creature: string, way: Way?) -> (),
	--- Shows a picture for a moment.
	flash: (self: Cell, sprite: string) -> (),
	--- Plays a file under `assets/`.
	sound: (self: Cell, sound: string) -> (),
}

--- Every cell of the map that matches a filter when the effect applies.
export type Cells = {
	--- Changes the tile of each.
	become: (self: Cells, tile: string) -> (),
	--- Lays the mark on each.
	mark: (self: Cells, mark: string) -> (),
	--- Wipes the mark from each.
	unmark: (self: Cells, mark: string) -> (),
}

--- A wisp or a creature. `==` asks whether two are the same one.
export type Actor = {
	--- What rules have declared with `of = "wisp"`. For a creature it reads as 0.
	memory: Memory,
	--- Its own cell, or the cell 1, or `distance`, along a way.
	cell: (self: Actor, way: Way?, distance: number?) -> Cell,
	--- Could it move to that cell; ahead if none is given?
	open: (self: Actor, where: (Way | Cell)?, distance: number?) -> boolean,
	--- Does it have these tags? Every wisp has `wisp`.
	has: (self: Actor, filter: Filter) -> boolean,
	--- A wisp's number, or 0.
	number: (self: Actor) -> number,
	--- Such as `north-east`, or as `seen_by` another actor, such as `ahead-left`.
	facing: (self: Actor, seen_by: Actor?) -> Way,
	--- Have the runes asked this of the wisp in this step?
	wants: (self: Actor, wish: string) -> boolean,
	--- Makes a wish, or with `false` takes it back.
	wish: (self: Actor, wish: string, on: boolean?) -> (),
	--- Faces that way, and stays on its cell.
	turn: (self: Actor, way: Way) -> (),
	--- One cell, from wherever earlier effects left it. If that cell is closed, it stays and bumps.
	--- Given `here`, it does nothing.
	move: (self: Actor, way: Way?) -> (),
	--- To any cell of the map, which it enters.
	move_to: (self: Actor, cell: Cell) -> (),
	--- To any cell of the map, without the tile there acting.
	put: (self: Actor, cell: Cell) -> (),
	--- Takes a creature off the map.
	remove: (self: Actor) -> (),
	--- Puts a wisp back on its start, with empty memory.
	restart: (self: Actor) -> (),
	--- This wisp has made it, and leaves the map.
	win: (self: Actor, reason: string?) -> (),
	--- This wisp is lost.
	lose: (self: Actor, reason: string?) -> (),
}

export type Level = {
	--- What rules have declared with `of = "level"`.
	memory: Memory,
	--- Counted from 0, as `at` is in a level. It faces east.
	cell: (self: Level, column: number, row: number) -> Cell,
	--- All the cells that match, to change them at once.
	cells: (self: Level, filter: Filter) -> Cells,
	--- That wisp, if it is on the map.
	wisp: (self: Level, number: number) -> Actor?,
	--- Does any cell of the map match?
	has: (self: Level, filter: Filter) -> boolean,
	--- How many cells match. Three bees on one cell count as 1: see `count_actors`.
	count: (self: Level, filter: Filter) -> number,
	--- How many wisps and creatures on the map match, or with no filter all of them, the asker included.
	count_actors: (self: Level, filter: Filter?) -> number,
	--- A sandbox never ends: a wisp that wins or is lost starts again.
	is_sandbox: (self: Level) -> boolean,
	--- Wins for all the wisps at once.
	win: (self: Level, reason: string?) -> (),
	--- Loses all the wisps at once.
	lose: (self: Level, reason: string?) -> (),
	--- Plays a file under `assets/`, from no cell.
	sound: (self: Level, sound: string) -> (),
}

--- What every hook's `self` has.
export type Rule = {
	settings: { [string]: any },
	memory: Memory,
	level: Level,
	--- True `wins` times in `of`: `chance(3, 4)` is 75%.
	chance: (self: Rule, wins: number, of: number) -> boolean,
	--- From 1 to `sides`, all equally likely.
	roll: (self: Rule, sides: number) -> number,
}

export type Rune = Rule & {
	--- Only for a rune with `wisp = true`.
	wisp: Actor,
	--- Is this input lit in this step?
	lit: (self: Rule, input: string) -> boolean,
}

export type Tile = Rule & Cell
export type Creature = Rule & Actor
export type Mechanic = Rule

export type Setting = {
	id: string,
	help: string?,
	--- `flag`, `tag`, `odds` or `cell`. `options` makes a choice, and `max` a number.
	type: string?,
	options: { string }?,
	min: number?,
	max: number?,
	default: any,
}

--- `max` is 1 unless given, and `capacity` makes a list. Either may name a setting. `of` is `wisp` or
--- `level` for memory that all rules share by name.
export type Declared = { max: (number | string)?, capacity: (number | string)?, of: string? }

--- A mark's name is also a tag. One that `fades` is wiped whenever the creatures are about to act.
export type Mark = { sprite: string?, tags: { string }?, fades: boolean? }

--- What `show` returns: lit or dark, the name of the one lit output, or a table of outputs.
export type Shown = (boolean | string | { [string]: boolean })?

export type RuneRule = {
	name: string?,
	help: string?,
	order: number?,
	settings: { Setting }?,
	memory: { [string]: Declared }?,
	marks: { [string]: Mark }?,
	icon: string?,
	--- `sense`, `logic`, `memory` or `action`.
	family: string?,
	inputs: { string }?,
	outputs: { string }?,
	--- It shows only what it remembers, so a loop of threads may pass through it.
	delayed: boolean?,
	--- It has a `wisp` setting, and `self.wisp`.
	wisp: boolean?,
	wishes: { string }?,
	--- Gives its outputs. No effects.
	show: ((self: Rune) -> Shown)?,
	--- Takes its inputs into its own memory, and makes wishes.
	take: ((self: Rune) -> ())?,
	--- Anything, after all runes have thought and before the wisps move.
	act: ((self: Rune) -> ())?,
}

export type TileRule = {
	name: string?,
	help: string?,
	order: number?,
	settings: { Setting }?,
	memory: { [string]: Declared }?,
	marks: { [string]: Mark }?,
	sprite: string?,
	glyph: string?,
	tags: { string }?,
	enter: ((self: Tile, wisp: Actor) -> ())?,
	leave: ((self: Tile, wisp: Actor) -> ())?,
	--- A wisp tried to enter, and the cell was closed to it.
	bump: ((self: Tile, wisp: Actor) -> ())?,
	--- A creature entered.
	tread: ((self: Tile, creature: Actor) -> ())?,
	--- Each step, after the creatures.
	settle: ((self: Tile) -> ())?,
}

export type CreatureRule = {
	name: string?,
	help: string?,
	order: number?,
	settings: { Setting }?,
	memory: { [string]: Declared }?,
	marks: { [string]: Mark }?,
	sprite: string?,
	tags: { string }?,
	--- The tags that close a cell to it.
	avoids: { string }?,
	act: ((self: Creature) -> ())?,
	--- It entered another's cell, or another entered its.
	meet: ((self: Creature, other: Actor) -> ())?,
}

export type MechanicRule = {
	name: string?,
	help: string?,
	--- Mechanics act from the lowest order up.
	order: number?,
	settings: { Setting }?,
	memory: { [string]: Declared }?,
	marks: { [string]: Mark }?,
	--- Off unless a level asks for it.
	optional: boolean?,
	wishes: { string }?,
	--- When a run starts, or when the mechanic joins one.
	start: ((self: Mechanic) -> ())?,
	--- For each wisp, after the runes.
	steer: ((self: Mechanic, wisp: Actor) -> ())?,
	--- `mover` entered the cell of `other`.
	meet: ((self: Mechanic, mover: Actor, other: Actor) -> ())?,
	--- A wisp entered a cell, and is still there after its tile has acted.
	enter: ((self: Mechanic, wisp: Actor) -> ())?,
	--- Each step, after the creatures and the tiles.
	settle: ((self: Mechanic) -> ())?,
	--- For each wisp, last of all.
	tend: ((self: Mechanic, wisp: Actor) -> ())?,
	--- A line to show by the map. No effects and no chance.
	status: ((self: Mechanic) -> string?)?,
}

return {
	rune = function(rule: RuneRule): RuneRule
		return rule
	end,
	tile = function(rule: TileRule): TileRule
		return rule
	end,
	creature = function(rule: CreatureRule): CreatureRule
		return rule
	end,
	mechanic = function(rule: MechanicRule): MechanicRule
		return rule
	end,
}
