// Generated from src/protocol by `UPDATE_GENERATED=1 cargo test --lib generate`.

export const VERSION = 1;

export type Account = {
/**
 * What players know the provider by. Null if this server has none.
 */
provider: string | null,
/**
 * The name that the player chose. Null unless they are signed in.
 */
name: string | null,
/**
 * The name that their devices share without an account, once they have sent one.
 */
nickname: string | null,
/**
 * The latest visited first.
 */
rooms: Array<HostedRoom>, };

export type AccountChange = { "type": "link", other: string, } | { "type": "sign-in", state: string, code: string, name: string, } | { "type": "rename", name: string, } | { "type": "sign-out", everywhere: boolean, };

export type AccountRequest = { key: string, change: AccountChange, };

export type Actor = { id: ActorId,
/**
 * A creature, or `wisp`.
 */
kind: Name,
/**
 * A wisp's number.
 */
wisp: number | null,
/**
 * Null for a creature that a rule made.
 */
placement: PlacementId | null, at: Cell, facing: Facing, };

/**
 * Names a wisp or creature for as long as it is on the map.
 */
export type ActorId = number;

export type ActorState = { shown: Actor, state: RuleState,
/**
 * How a wisp's last life in this run ended, and in which step.
 */
fate: [number, Ending] | null, };

/**
 * A value in `derived/animations.json`, whose keys are paths under `assets/`.
 */
export type Animation = {
/**
 * Paths under `assets/`. Each is cut into a grid, whose cells are frames in reading order.
 */
pictures: Array<string>, columns: number, rows: number,
/**
 * How many of the cells are shown.
 */
frames: number, fps: number, };

/**
 * The body of any answer from `api/` that is not a success.
 */
export type ApiError = { error: string, };

/**
 * `[column, row, range]`: the cells within `range` moves of a place, which may be off the map.
 */
export type Area = [number, number, number];

/**
 * A request that says only who asks.
 */
export type Asker = { key: string, };

export type BoardPlace = {
/**
 * From 1. Equal scores share one.
 */
rank: number, name: string, score: number, is_mine: boolean, };

/**
 * The least and the most that each probability can be, rounding errors included.
 */
export type Bounds = { won: [number, number], lost: [number, number], endless: [number, number], within_limit: [number, number] | null, };

export type Catalogue = { runes: Array<RuneKind>, tiles: Array<TileKind>, creatures: Array<CreatureKind>, mechanics: Array<MechanicKind>, marks: Array<MarkKind>, tags: Array<Name>,
/**
 * The tile under a wisp's start.
 */
ground: Name,
/**
 * The tile of every cell off the map.
 */
edge: Name,
/**
 * The wisp's picture, as a path under `assets/`.
 */
wisp: string,
/**
 * Whether that picture stays upright and is given a face. If not, it faces east and is turned.
 */
wisp_face: boolean, };

/**
 * `[column, row]` from the top left. Odd rows sit half a cell to the right.
 */
export type Cell = [number, number];

export type CellChange = { at: Cell,
/**
 * Null when the cell shows the overlay's paint, or without any, the level's own tile.
 */
tile: Name | null, marks: Array<Name>, };

export type CellState = { at: Cell,
/**
 * Its tags include those of the marks.
 */
tile: RuleState, marks: Array<Name>, };

export type ChangedFile = { path: string, change: FileChange, };

export type ChatLine = {
/**
 * With `time`, it tells this line from every other.
 */
id: number,
/**
 * In seconds since 1970.
 */
time: number, from: PeerId, name: string, hue: number, text: string,
/**
 * It held a link for editors, which spectators are not shown.
 */
veiled: boolean, };

export type Checkpoint = { id: CheckpointId,
/**
 * Null for an automatic one.
 */
name: string | null,
/**
 * Who named it, or whose change it was taken before.
 */
author: string | null,
/**
 * In seconds since 1970.
 */
time: number, level: LevelId,
/**
 * The design that it is of, under the name that it had then.
 */
tab: Tab, runes: number, };

/**
 * Counts up within a room, and is never used twice.
 */
export type CheckpointId = number;

export type ClientMessage = { "type": "hello" } & Hello | { "type": "edit" } & Edit | { "type": "visit", level: LevelId, } | { "type": "make-level", remix: boolean, } | { "type": "new-design" } & NewDesign | { "type": "open-design", level: LevelId, design: DesignId, } | { "type": "rename-design", level: LevelId, design: DesignId, name: string, } | { "type": "delete-design", level: LevelId, design: DesignId, } | { "type": "play" } | { "type": "pause" } | { "type": "step" } | { "type": "step-back" } | { "type": "seek", step: number, } | { "type": "repeat", on: boolean, } | { "type": "breakpoints", runes: Array<RuneId>, on: boolean, } | { "type": "recall", step: number, } | { "type": "gaze", runes: Array<RuneId>, } | { "type": "restart", seed?: number, } | { "type": "speed", speed: number, } | { "type": "rename", name: string, } | { "type": "presence" } & Presence | { "type": "chat", text: string, } | { "type": "inspect", target: Target | null, } | { "type": "show-failure", everyone: boolean, } | { "type": "ping" } | { "type": "checkpoint", name: string, } | { "type": "history" } | { "type": "preview", checkpoint: CheckpointId, } | { "type": "restore", checkpoint: CheckpointId, stream: StreamId, } | { "type": "forget-checkpoint", checkpoint: CheckpointId, } | { "type": "rename-room", name: string, } | { "type": "list-room", listed: boolean, } | { "type": "renew-link", link: LinkKind, } | { "type": "remove-person", person: PeerId, renew: boolean, } | { "type": "readmit" } | { "type": "delete-room" };

export type Contest = "steps" | "runes" | "slowest";

export type CreatureKind = {
/**
 * A path under `assets/`, drawn facing east.
 */
sprite: string, tags: Array<Name>,
/**
 * The name of the rule's file, without `.luau`.
 */
id: Name, name: string, help: string, settings: Array<Setting>, };

/**
 * What a lesson waits for.
 */
export type Cue = { "type": "read" } | { "type": "clicked" } | { "type": "stepped" } | { "type": "won" } | { "type": "lost" } | { "type": "gold" } | { "type": "rune", kind: Name, count: number, settings: { [key in Name]: Value }, } | { "type": "thread", from: KindPort, to: KindPort, };

/**
 * Every thread joins two runes of the design.
 */
export type Design = { runes: { [key in RuneId]: Rune }, threads: Array<Thread>, notes?: { [key in NoteId]: Note }, };

/**
 * One of the designs that a room keeps for a level.
 */
export type DesignId = string;

export type Diagnostic = { severity: Severity,
/**
 * As its author knows it, such as `world/rules/creatures/shade.luau`.
 */
file: string, place: Place | null, message: string,
/**
 * What to do, or for a rule that failed, its traceback.
 */
help: string | null, };

/**
 * The values that a setting may take.
 */
export type Domain = { "type": "flag" } | { "type": "number", min: number, max: number, } | { "type": "choice", options: Array<Name>, } | { "type": "tag" } | { "type": "odds", max: number, } | { "type": "cell" } | { "type": "wisp" };

/**
 * Where a wisp or a creature starts.
 */
export type Dropped = {
/**
 * A creature, or `wisp` under an id of the form `wisp-N`.
 */
kind: Name, at: Cell, facing: Facing, settings: { [key in Name]: Value },
/**
 * Of the `add-wisp` that put it there, by which its author finds it.
 */
claim?: Name, };

/**
 * A batch of operations that applies whole or not at all.
 */
export type Edit = { id: EditId,
/**
 * The level and design that its author was looking at, which the room may have left since.
 */
level: LevelId, design: DesignId, ops: Array<Op>, };

/**
 * Names an edit for good, so that sending it twice is harmless.
 */
export type EditId = { stream: StreamId,
/**
 * Counts up from 1 within the stream.
 */
seq: number, };

/**
 * The limits that an editor's client should keep to.
 */
export type EditLimits = { message_bytes: number,
/**
 * In one design.
 */
runes: number,
/**
 * The least time between two `presence` messages, in milliseconds.
 */
presence_gap: number,
/**
 * Characters in one `chat`.
 */
chat_length: number, };

export type Ending = { outcome: Outcome,
/**
 * A sentence from the rule that ended it.
 */
reason: string, };

/**
 * Names the edits of one opening of a room. After a backup is restored, a revision's number is
 * used again, but never in the same era.
 */
export type Era = string;

/**
 * Something to show or play once. It is no part of the run's state.
 */
export type Event = { "type": "fate", wisp: number, at: Cell, outcome: Outcome, reason: string, } | { "type": "bump", wisp: number, toward: Facing, } | { "type": "flash", at: Cell, sprite: string, } | { "type": "sound", at: Cell | null, sound: string, } | { "type": "notice", text: string, };

/**
 * The answer to `POST api/designs/export/<world>`.
 */
export type Exported = { toml: string, };

/**
 * The answer to `POST api/levels/export/<world>`.
 */
export type ExportedLevel = { "toml": string } | { "problem": Diagnostic };

/**
 * One of the six ways to face, clockwise from east.
 */
export type Facing = "east" | "south-east" | "south-west" | "west" | "north-west" | "north-east";

export type Failure = { kind: FailureKind, steps: number,
/**
 * For an endless run, the step after which it was as it is after its last.
 */
loop_from: number | null, };

export type FailureKind = "lost" | "endless" | "slow";

export type Family = "sense" | "logic" | "memory" | "action";

export type Feat = { world: WorldId, level: LevelId, standing: Standing, };

export type Feats = { feats: Array<Feat>, };

export type FileChange = "added" | "changed" | "removed";

/**
 * Why a rune takes no part in the run. It stays in the design, and its outputs are dark.
 */
export type Flaw = { rune: RuneId, kind: FlawKind, reason: string, };

export type FlawKind = "dormant" | "loop" | "muted";

/**
 * Steps of the run under one root and one revision. A new root is announced by the first frame
 * that carries it: fetch it before drawing anything from that frame on.
 */
export type Frame = { root: Hash, revision: number, steps: Array<Step>, };

export type GalleryCard = { id: number,
/**
 * From 1. It grows when the author changes how the level plays.
 */
revision: number, world: WorldId, name: string, goal: string, author: string,
/**
 * Another player's level that it started as, while that is up.
 */
remix_of: Original | null,
/**
 * In seconds since 1970.
 */
published: number,
/**
 * How many rooms have been made to play it.
 */
plays: number,
/**
 * How many players have a gold design on its boards.
 */
solvers: number, is_mine: boolean, thumbnail: Thumbnail, };

export type GalleryLevel = { card: GalleryCard, limit: number | null,
/**
 * The most runes that a design on the `slowest` board may have.
 */
slowest_runes: number, boards: Array<LeaderBoard>,
/**
 * How many designs are off the boards until they are proved again.
 */
proving: number, };

export type GalleryOrder = "newest" | "most-played" | "most-solved" | "least-solved" | "name";

export type GalleryPage = { levels: Array<GalleryCard>,
/**
 * On all pages.
 */
found: number, page: number, pages: number, };

/**
 * The body of `rooms`.
 */
export type GalleryRoom = { key: string,
/**
 * The room gets a copy that can be edited. The author's also gets their design.
 */
remix: boolean, };

/**
 * `POST /api/gallery/search`.
 */
export type GallerySearch = {
/**
 * Each word must be in a level's name or goal, or in its author's name.
 */
text: string, order: GalleryOrder,
/**
 * From 0. Past the end, it is the last.
 */
page: number, only_mine: boolean, key: string | null, };

/**
 * The body of `view` and `withdraw`.
 */
export type GalleryVisitor = { key: string, };

/**
 * Where a rune will look in the next step.
 */
export type Gaze = { rune: RuneId, asked: Array<Area>,
/**
 * Where it would look if nothing were in its way.
 */
reach: Array<Area>,
/**
 * It asks about the map as a whole.
 */
everywhere: boolean,
/**
 * The cell that will light it.
 */
found: Cell | null, };

/**
 * The pointer, and the gesture that it is making.
 */
export type Hand = { loom?: Point,
/**
 * A cell is 112 wide, and rows are 96 apart.
 */
map?: Point,
/**
 * Where one of the selection has been dragged to. The others keep their distance from it.
 */
drag?: [RuneId, Point],
/**
 * A thread that is being drawn, from its output's end to its input's.
 */
thread?: [Point, Point],
/**
 * A rune of this kind, on its way from the palette.
 */
stone?: [Name, Point], };

/**
 * The name of an object: the BLAKE3 hash of its bytes, written as 64 lowercase hex digits.
 */
export type Hash = string;

/**
 * What a register or a list holds.
 */
export type Held = number | Array<number>;

export type Hello = { version: number,
/**
 * The player's own secret: 32 to 64 hex digits that the client made at random, and keeps.
 */
key: string, name: string, room: RoomId,
/**
 * From the link. It decides the role.
 */
token: string,
/**
 * Asks for a spectator's seat, whatever the token would allow.
 */
spectate?: boolean,
/**
 * Streams with edits that were never acknowledged. The snapshot says how far each got.
 */
resume: Array<StreamId>,
/**
 * Names the page. Its earlier connection with this key, if one is left, is closed.
 */
page?: StreamId,
/**
 * The latest state that the client was shown. The welcome says if the room has lost it.
 */
seen?: Seen, };

/**
 * Bar `n` counts the scores from `from + n * width` up to the next bar's.
 */
export type Histogram = { from: number, width: number, counts: Array<number>, };

export type HostedRoom = { room: RoomId, name: string,
/**
 * Of the host's last visit, in seconds since 1970.
 */
time: number, };

/**
 * The answer to `POST api/designs/import/<world>`.
 */
export type Imported = { "design": Design } | { "problem": Diagnostic };

/**
 * The answer to `POST api/levels/import/<world>`.
 */
export type ImportedLevel = { "level": { overlay: Overlay, notes: Array<string>, } } | { "problem": Diagnostic };

export type Inspection = { target: Target,
/**
 * Null for a cell, and for an actor that is not on the map.
 */
actor: ActorState | null,
/**
 * The cell itself, or the one under the actor. Null if there is none.
 */
cell: CellState | null,
/**
 * The level's memory.
 */
level: { [key in Name]: Held },
/**
 * Those that are on, in the order that they act.
 */
mechanics: Array<RuleState>, };

export type KindPort = { kind: Name, port: Name, is_output: boolean, };

/**
 * Something on the screen. A rune on the loom is named by its kind.
 */
export type Landmark = { "type": "part", part: PagePart, } | { "type": "palette", kind: Name, } | { "type": "rune", kind: Name, } | { "type": "port" } & KindPort | { "type": "setting", kind: Name, setting: Name, } | { "type": "cell", at: Cell, } | { "type": "loom", across: number, down: number, } | { "type": "selector", selector: string, };

export type LeaderBoard = { contest: Contest, players: number,
/**
 * The leaders, and then the visitor if they come later.
 */
places: Array<BoardPlace>,
/**
 * Of each player's best.
 */
histogram: Histogram, };

/**
 * One thing that a tutorial says, with its arrow.
 */
export type Lesson = { say: string, point: Landmark | null,
/**
 * Where to drag from `point`.
 */
to: Landmark | null, until: Cue, };

/**
 * An entry of `derived/levels.json`, which lists a world's levels in order.
 */
export type LevelEntry = { id: LevelId, name: string, goal: string, sandbox: boolean,
/**
 * Levels with a chapter make the campaign. The others are always open.
 */
chapter: string | null, par: Par, };

/**
 * The name of a level's file, without `.toml`.
 */
export type LevelId = string;

/**
 * `derived/levels/<id>.json`.
 */
export type LevelSheet = { limit: number | null, hints: Array<string>, tutorial: Array<Lesson>,
/**
 * The kinds of rune that a winning design may have. Null means all.
 */
allow: Array<Name> | null, max_runes: number | null, width: number, height: number,
/**
 * A tile's glyph for each cell, one code point each. A row may be shorter than `width`.
 */
rows: Array<string>,
/**
 * Wisps, creatures and placed tiles, in one of the ways that a run may start.
 */
placed: Array<[Name, Cell]>,
/**
 * The most wisps that it can hold.
 */
max_wisps: number,
/**
 * Paths under `assets/` to have at hand before showing it, the palette's icons included.
 */
assets: Array<string>, id: LevelId, name: string, goal: string, sandbox: boolean,
/**
 * Levels with a chapter make the campaign. The others are always open.
 */
chapter: string | null, par: Par, };

export type LinkKind = "edit" | "watch";

/**
 * How to invite others. A link is `<base>play#<room>.<token>` or `<base>watch#<room>.<token>`.
 */
export type Links = {
/**
 * The server's address for other machines, ending in `/`. Null if it listens on loopback only.
 */
base: string | null,
/**
 * The token for editors. Null for a spectator.
 */
edit: string | null,
/**
 * The token for spectators.
 */
watch: string, };

export type ListedRoom = { room: RoomId,
/**
 * The token for spectators.
 */
token: string, name: string, world: WorldId, level: LevelId, editors: number, spectators: number, paint?: Paint, };

/**
 * The answer to `GET api/lobby`.
 */
export type Lobby = { worlds: Array<LobbyWorld>,
/**
 * The server's address for other machines, ending in `/`. Null if it listens on loopback only.
 */
base: string | null,
/**
 * Rooms that their hosts have listed, the busiest first.
 */
rooms: Array<ListedRoom>, };

/**
 * A running sandbox that anyone may watch.
 */
export type LobbySandbox = { level: LevelId, name: string, room: RoomId,
/**
 * The token for spectators.
 */
token: string, };

export type LobbyWorld = { id: WorldId, name: string, root: Hash,
/**
 * Null if the world has no sandbox level.
 */
sandbox: LobbySandbox | null, };

/**
 * Something that rules lay on a cell, over its tile. Its id is also a tag.
 */
export type MarkKind = { id: Name,
/**
 * A path under `assets/`.
 */
sprite: string, };

export type MechanicKind = {
/**
 * Off unless a level asks for it.
 */
optional: boolean,
/**
 * The name of the rule's file, without `.luau`.
 */
id: Name, name: string, help: string, settings: Array<Setting>, };

/**
 * `[rune, the name that its rule gives the memory, what it holds]`.
 */
export type Memory = [RuneId, Name, Held];

/**
 * `[actor, column, row, facing]`, where facing counts sixths of a turn clockwise from east.
 */
export type Move = [ActorId, number, number, number];

/**
 * What the rules call a kind, a port, a setting, a tag or a mark.
 */
export type Name = string;

/**
 * Adds a design to the room's level, and opens it.
 */
export type NewDesign = {
/**
 * The level that the sender is looking at. It is refused if the room has left.
 */
level: LevelId,
/**
 * Minted by the sender.
 */
design: DesignId, name: string,
/**
 * It starts as a copy of this design, or else as `content`, or else bare.
 */
copy?: DesignId, content?: Design, };

/**
 * The body of `POST api/forks`.
 */
export type NewFork = {
/**
 * The player's key. It makes them the fork's host.
 */
key: string, room: RoomId,
/**
 * Either of the room's tokens.
 */
token: string,
/**
 * The fork starts on this checkpoint's level, as it was then. It needs the editors' token.
 */
checkpoint?: CheckpointId, };

/**
 * The body of `POST api/rooms`.
 */
export type NewRoom = { world: WorldId,
/**
 * The world's first level if left out.
 */
level?: LevelId,
/**
 * The player's key, as in the hello. It makes them the room's host.
 */
key: string, };

/**
 * Words on the loom, which the run never sees.
 */
export type Note = { at: Point, text: string, };

/**
 * One note on a loom, minted by whoever writes it.
 */
export type NoteId = string;

export type Op = { "op": "add-rune", id: RuneId, rune: Rune, } | { "op": "remove-rune", id: RuneId, } | { "op": "move-rune", id: RuneId, at: Point, } | { "op": "set-rune", id: RuneId, setting: Name, value: Value | null, } | { "op": "mute-rune", id: RuneId, muted: boolean, } | { "op": "label-rune", id: RuneId, label: string | null, } | { "op": "add-note", id: NoteId, note: Note, } | { "op": "move-note", id: NoteId, at: Point, } | { "op": "write-note", id: NoteId, text: string, } | { "op": "remove-note", id: NoteId, } | { "op": "add-thread", thread: Thread, } | { "op": "remove-thread", thread: Thread, } | { "op": "paint", at: Cell, tile: Tile | null, } | { "op": "drop-actor", id: PlacementId, actor: Dropped, } | { "op": "add-wisp", claim: Name, numbers: Array<number>, cells: Array<Cell>, facing: Facing, } | { "op": "remove-actor", id: PlacementId, } | { "op": "reset-actor", id: PlacementId, hidden: boolean, } | { "op": "set-level", to: Property, } | { "op": "place", id: PlacementId, piece: Piece | null, } | { "op": "clear-overlay" } | { "op": "undo", did: Op, back: Op, };

export type Original = { id: number, name: string, author: string, };

/**
 * How a run, or one wisp's part in it, ended.
 */
export type Outcome = "won" | "lost";

export type Overlay = {
/**
 * Painted cells, as `[cell, tile]` pairs.
 */
tiles: Array<[Cell, Tile]>,
/**
 * Wisps and creatures dropped on the map. Null takes away the level's own of that id.
 */
actors: { [key in PlacementId]: Dropped | null },
/**
 * Of a made level, as are `pieces`.
 */
plan?: Plan, pieces?: { [key in PlacementId]: Piece }, };

export type PagePart = "palette" | "loom" | "map" | "goal" | "hint" | "verdict" | "show-me" | "play" | "step" | "restart" | "timeline" | "next-level" | "levels" | "invite";

/**
 * The cells that a room has painted, by kind of tile. Of a great many, it holds an even sample.
 */
export type Paint = { [key in Name]: Array<Cell> };

/**
 * What a good gold design achieves. Each may be met by a different design.
 */
export type Par = { runes: number | null,
/**
 * Judged on the proof's mean.
 */
steps: number | null, };

/**
 * One connection to a room.
 */
export type PeerId = number;

export type People = { editors: Array<Person>, spectators: number, };

export type Person = { id: PeerId, name: string, role: Role,
/**
 * Their colour, as a hue in degrees. It follows from their key, unless another has one like it.
 */
hue: number, };

/**
 * A wisp, a creature or a tile that a made level puts down when a run starts.
 */
export type Piece = { kind: Name,
/**
 * One of these is drawn. Never empty.
 */
at: Array<Cell>,
/**
 * One of these is drawn. Never empty.
 */
facing: Array<Facing>, settings: { [key in Name]: Value },
/**
 * Pieces are put down, and wisps numbered, in the order of this and then of their ids.
 */
rank: number,
/**
 * The one variant that has it, counted from 0. Null means every run.
 */
variant: number | null, };

/**
 * A stretch of one line. Lines and columns count characters, from 1.
 */
export type Place = { line: number, column: number, length: number,
/**
 * The whole line.
 */
text: string, };

/**
 * What put a wisp or a creature on the map: `wisp-N` for wisp N, else a key that the level's
 * placement or an editor's client mints.
 */
export type PlacementId = string;

/**
 * The properties of a made level. They mean what the keys of a level's file do.
 */
export type Plan = { name: string, goal: string, hints: Array<string>, chapter: string | null, order: number, par: Par, allow: Array<Name> | null, max_runes: number | null, limit: number | null,
/**
 * Columns and rows. Paint and pieces beyond them are kept, and left out of the level.
 */
size: [number, number],
/**
 * How many there are. A piece in any other is kept, and left out of the level.
 */
variants: number, mechanics: { [key in Name]: { [key in Name]: Value } | null }, sandbox: boolean, murphy: boolean, };

/**
 * `[x, y]` of a stone's centre on the loom. A stone is about 64 across, and `y` grows downwards.
 */
export type Point = [number, number];

export type Pointing = {
/**
 * Differs from the last, since the same news may be heard twice.
 */
nth: number, spot: Spot, };

/**
 * `[number, rune, port]`.
 */
export type Port = [PortId, RuneId, Name];

export type PortId = number;

/**
 * News of one editor. Each part replaces the last of its kind, and one that is absent is unchanged.
 */
export type Presence = { hand?: Hand,
/**
 * The selected runes and notes. Of a large selection, only the first are passed on.
 */
chosen?: Array<RuneId>, views?: Views,
/**
 * It is told to those who are there, and not to those who come later.
 */
pointing?: Pointing, };

/**
 * What a checkpoint holds.
 */
export type Preview = { checkpoint: CheckpointId, level: LevelId, design: Design, overlay: Overlay, };

/**
 * One property of a plan, with a value.
 */
export type Property = { "key": "name", "value": string } | { "key": "goal", "value": string } | { "key": "hints", "value": Array<string> } | { "key": "chapter", "value": string | null } | { "key": "order", "value": number } | { "key": "par", "value": Par } | { "key": "allow", "value": Array<Name> | null } | { "key": "max_runes", "value": number | null } | { "key": "limit", "value": number | null } | { "key": "size", "value": [number, number] } | { "key": "variants", "value": number } | { "key": "mechanics", "value": { [key in Name]: { [key in Name]: Value } | null } } | { "key": "sandbox", "value": boolean } | { "key": "murphy", "value": boolean };

/**
 * How far a proof has got. All is zero until it has run for a while.
 */
export type Proving = {
/**
 * States found, and how many of them have been stepped from.
 */
found: number, explored: number,
/**
 * Exploring is over.
 */
solving: boolean, };

/**
 * `POST /api/gallery/levels`, and `edit`.
 */
export type Publication = { key: string,
/**
 * The author's.
 */
name: string, world: WorldId, overlay: Overlay, design: Design,
/**
 * Of a run that the design wins, which will do in place of gold.
 */
seed: number | null,
/**
 * The published level that it started as.
 */
remix_of: number | null, };

export type RecentRoot = { root: Hash,
/**
 * When it was published, in seconds since 1970.
 */
time: number,
/**
 * How it differs from the root before. Empty for the one that the server started with.
 */
files: Array<ChangedFile>,
/**
 * How many other files it changed.
 */
more: number, };

/**
 * The answer to `GET api/roots/<world>`.
 */
export type RecentRoots = {
/**
 * The latest first.
 */
roots: Array<RecentRoot>, };

/**
 * A figure is null where it doesn't apply, or is not known.
 */
export type Report = { verdict: Verdict, gold: boolean,
/**
 * The verdict's odds or steps in a sentence or two.
 */
summary: string, won: number | null, lost: number | null, endless: number | null,
/**
 * Of not winning. It still tells the size of a risk that is too small for a double.
 */
log10_failure: number | null, log10_won: number | null,
/**
 * Null when it is too large for a double.
 */
mean_steps: number | null, log10_mean_steps: number | null, worst_steps: number | null, limit: number | null, within_limit: number | null, shortest_loss: number | null, bounds: Bounds,
/**
 * The probability of being lost on each cell, the worst first.
 */
losses: Array<[Cell, number]>,
/**
 * The run that shows what goes wrong.
 */
failure: Failure | null, states: number, transitions: number,
/**
 * Why the verdict is unknown, or why the bounds are wide.
 */
stopped: Stop | null, fault: Diagnostic | null,
/**
 * Plain runs, taken when the odds of winning are not known. They prove nothing.
 */
sampled: Sampled | null, };

export type Role = "host" | "editor" | "spectator";

/**
 * A room on a server.
 */
export type RoomId = string;

/**
 * The answer to `POST api/rooms` and `POST api/forks`.
 */
export type RoomMade = { room: RoomId,
/**
 * The token for editors.
 */
token: string, };

/**
 * One wisp, creature, tile or mechanic, as its rule sees it.
 */
export type RuleState = { kind: Name, tags: Array<Name>,
/**
 * Defaults included.
 */
settings: { [key in Name]: Value }, memory: { [key in Name]: Held }, };

export type RunStatus = { playing: boolean,
/**
 * Steps a second.
 */
speed: number, seed: number,
/**
 * Its design, level or rules changed on the way, or it was scripted, so it wins nothing.
 */
changed: boolean,
/**
 * The run is this failing one, which an editor is showing to the room.
 */
failure: Failure | null,
/**
 * A rule failed. The run waits until the rules or the design change.
 */
fault: Diagnostic | null, timeline: Span,
/**
 * When a run ends, another starts with a fresh seed.
 */
repeating: boolean, tally: Tally,
/**
 * The runes that pause the run when they light. Some may have been removed since.
 */
breakpoints: Array<RuneId>,
/**
 * Those that have just paused it.
 */
stopped_by: Array<RuneId>, };

export type Rune = { kind: Name, at: Point, settings: { [key in Name]: Value },
/**
 * It takes no part, and its outputs are dark.
 */
muted?: boolean, label?: string, };

/**
 * One rune of a design, minted by whoever places it.
 */
export type RuneId = string;

export type RuneKind = {
/**
 * A path under `assets/`.
 */
icon: string, family: Family, inputs: Array<Name>, outputs: Array<Name>,
/**
 * Its outputs depend on earlier steps alone, so a loop of threads may pass through it.
 */
delayed: boolean,
/**
 * The name of the rule's file, without `.luau`.
 */
id: Name, name: string, help: string, settings: Array<Setting>, };

export type Sampled = { runs: number, won: number, lost: number,
/**
 * Still going after `max_steps`.
 */
unfinished: number, max_steps: number, };

/**
 * The `era` and `revision` of the last snapshot or `edits` that a client had.
 */
export type Seen = { era: Era, revision: number, };

export type ServerMessage = { "type": "welcome" } & Welcome | { "type": "snapshot" } & Snapshot | { "type": "edits", era: Era, revision: number, edits: Array<Edit>, } | { "type": "duplicate", id: EditId, } | { "type": "rejected", id: EditId, reason: string, } | { "type": "refused", reason: string, } | { "type": "frame" } & Frame | { "type": "inspection" } & Inspection | { "type": "past", steps: Array<Step>, } | { "type": "gazes", gazes: Array<Gaze>, } | { "type": "run" } & RunStatus | { "type": "people" } & People | { "type": "presence", editors: Array<[PeerId, Presence]>, } | { "type": "chat", lines: Array<ChatLine>, backlog: boolean, } | { "type": "unsaid", reason: string, } | { "type": "proving" } & Proving | { "type": "verdict", report: Report | null, } | { "type": "failing-run", steps: Array<Step>, } | { "type": "problems", problems: Array<Diagnostic>, } | { "type": "pong" } | { "type": "room", name: string, listed: boolean, links: Links, } | { "type": "saving", trouble: string | null, } | { "type": "notice", text: string,
/**
 * It tells of a loss or a risk, and is to stay until it is put away.
 */
lasting: boolean, } | { "type": "history", checkpoints: Array<Checkpoint>, } | { "type": "preview" } & Preview | { "type": "feat" } & Feat | { "type": "tabs", tabs: Array<Tab>, };

/**
 * A setting, as a rule declares it.
 */
export type Setting = { id: Name, help: string, domain: Domain, default: Value, };

export type Severity = "error" | "warning";

/**
 * The body of `POST api/designs/open`.
 */
export type SharedDesign = {
/**
 * The player's key. It makes them the new room's host.
 */
key: string, world: WorldId, level: LevelId, code: string, };

export type SignInBegun = {
/**
 * The provider's page.
 */
url: string, };

export type SignInRequest = { key: string,
/**
 * The page `sign-in`, at the address that the browser knows it by.
 */
back: string, };

export type Snapshot = { root: Hash, era: Era,
/**
 * How many edits the room has applied.
 */
revision: number, level: LevelId,
/**
 * The level's designs. `design_id` and `design` are of the open one.
 */
tabs: Array<Tab>, design_id: DesignId, design: Design, overlay: Overlay,
/**
 * The names of the room's levels that have no file.
 */
made: { [key in LevelId]: string },
/**
 * For this connection's streams, the last edit of each that the snapshot includes.
 */
applied: { [key in StreamId]: number }, run: RunStatus,
/**
 * The run as it stands, as one step with `reset`.
 */
view: Step, people: People, problems: Array<Diagnostic>,
/**
 * The last verdict on this level. It is stale unless `proving` is null.
 */
verdict: Report | null, proving: Proving | null,
/**
 * Why nothing is being saved. Always null for a spectator.
 */
trouble: string | null, };

/**
 * The steps of the run that can still be gone back to.
 */
export type Span = { first: number,
/**
 * The last, while the run stands before it. Otherwise the last is the run's own.
 */
ahead: number | null, };

export type Spot = { "type": "cell", at: Cell, } | { "type": "rune", id: RuneId, } | { "type": "loom", at: Point, };

/**
 * The best that has been done on a level. The figures are of gold proofs, perhaps of two designs.
 */
export type Standing = { won: boolean, gold: boolean, runes: number | null,
/**
 * On average.
 */
steps: number | null, };

/**
 * What changed in a step, or between two steps when `step` is the same as before. A field that is
 * absent did not change. Apply the fields in the order listed.
 */
export type Step = {
/**
 * How many steps the run has taken.
 */
step: number,
/**
 * Forget all that earlier steps said before applying this one.
 */
reset?: boolean,
/**
 * With `reset`: this is the same run at another step, so its timeline still stands.
 */
jump?: boolean,
/**
 * Actors that left the map.
 */
gone?: Array<ActorId>,
/**
 * Actors that appeared, or are now of another kind.
 */
actors?: Array<Actor>,
/**
 * Actors that moved or turned.
 */
moves?: Array<Move>, cells?: Array<CellChange>,
/**
 * Numbers given to outputs, and to the inputs of runes that have none. A number is dark when
 * given, and may have been another's.
 */
ports?: Array<Port>,
/**
 * Ports that went from dark to lit, or from lit to dark.
 */
flips?: Array<PortId>,
/**
 * Every memory that the runes have now. Its place in this list is its number.
 */
memories?: Array<Memory>,
/**
 * Memories that hold something else now, by number.
 */
held?: Array<[number, Held]>,
/**
 * Every rune that takes no part now.
 */
flaws?: Array<Flaw>,
/**
 * Every status line that the level's mechanics show now.
 */
status?: Array<string>, events?: Array<Event>,
/**
 * The run is over, until a step with `reset`.
 */
ending?: Ending, };

/**
 * Why a proof is not complete.
 */
export type Stop = "states" | "memory" | "time" | "fault" | "crowded";

/**
 * A random name that a client takes anew for each page load, to number its edits under.
 */
export type StreamId = string;

/**
 * The body of `scores`.
 */
export type Submission = { key: string, name: string, design: Design, };

/**
 * One of the designs that a room keeps for a level.
 */
export type Tab = { id: DesignId, name: string, };

/**
 * How the runs with fresh seeds have ended, since the design, level or rules last changed.
 */
export type Tally = { won: number, lost: number,
/**
 * Those that were given up for taking too long.
 */
unfinished: number,
/**
 * The steps of all the wins together.
 */
winning_steps: number,
/**
 * The seed of the latest run that didn't win.
 */
failed_seed: number | null, };

export type Target = { "type": "cell", at: Cell, } | { "type": "placed", id: PlacementId, } | { "type": "actor", id: ActorId, };

export type Thread = { from: RuneId, output: Name, to: RuneId, input: Name, };

/**
 * A map in small. A large one is sampled.
 */
export type Thumbnail = { tiles: Array<Name>,
/**
 * Each cell is a place in `tiles`.
 */
rows: Array<Array<number>>,
/**
 * Wisps, creatures and placed tiles, in one of the ways that a run may start.
 */
placed: Array<[Name, Cell]>, };

export type Tile = { kind: Name, settings: { [key in Name]: Value }, };

export type TileKind = {
/**
 * A path under `assets/`.
 */
sprite: string,
/**
 * Its letter in a level's map. Without one it can only be placed or painted.
 */
glyph: string | null, tags: Array<Name>,
/**
 * The name of the rule's file, without `.luau`.
 */
id: Name, name: string, help: string, settings: Array<Setting>, };

export type Value = boolean | number | Name | [number, number];

export type Verdict = "certain" | "risky" | "hopeless" | "unknown";

/**
 * The top left and bottom right corners of what someone sees.
 */
export type Views = { loom: [Point, Point], map: [Point, Point],
/**
 * Whose views they keep to. The corners are then out of date.
 */
follows?: PeerId, };

export type Welcome = { version: number, you: PeerId, role: Role, room: RoomId, name: string, world: WorldId, links: Links,
/**
 * This is the sandbox that the lobby shows, which nobody can edit.
 */
showcase: boolean,
/**
 * The lobby shows the room.
 */
listed: boolean,
/**
 * What the hello had `seen` is no part of the room's past: the server has lost some edits.
 */
rewound: boolean, limits: EditLimits, };

/**
 * The `id` in a world's `world.toml`.
 */
export type WorldId = string;
