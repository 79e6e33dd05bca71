import { computed, type ReadonlySignal, signal } from "@preact/signals-core";
import { Camera } from "../canvas/camera";
import type { Room } from "../canvas/room";
import { LOOM_REACH, type ThreadKey } from "../model/draft";
import { type Fragment, opsToLay } from "../model/fragment";
import { randomHex } from "../model/random";
import { wispOf } from "../model/settings";
import { type Box, boxAround, clamp, grow, type Vec } from "../model/vec";
import type { Name, NoteId, Op, Point, RuneId, Value } from "../protocol/generated";
import { type Hit, hitAt } from "./hit";
import { GRID, layOut, type Port, type Shift, STONE, type Stone, snap } from "./layout";
import type { Weave } from "./weave";

/** What a gesture shows before it is an edit. */
export type Sketch =
  | { readonly type: "thread"; readonly start: Port; readonly end: Vec; readonly tied: boolean }
  | { readonly type: "box"; readonly box: Box }
  | { readonly type: "stone"; readonly kind: Name; readonly at: Vec };

const NOTHING: ReadonlySet<string> = new Set();
/** Room for a stone, its label and its threads. */
const BERTH = { x: 10 * GRID, y: 9 * GRID };

const PLOTS = { across: 4, width: 45 * GRID };

function pointOf({ x, y }: Vec): Point {
  return [clamp(snap(x), -LOOM_REACH, LOOM_REACH), clamp(snap(y), -LOOM_REACH, LOOM_REACH)];
}

/** This page's selection and gestures on the loom, and the edits that they make. */
export class Editor implements Weave {
  readonly camera = new Camera(0.02, 2.5);
  readonly shift = signal<Shift | undefined>(undefined);
  readonly sketch = signal<Sketch | undefined>(undefined);
  readonly hover = signal<Hit | undefined>(undefined);
  readonly runes = signal<ReadonlySet<RuneId>>(NOTHING);
  readonly threads = signal<ReadonlySet<ThreadKey>>(NOTHING);
  readonly notes = signal<ReadonlySet<NoteId>>(NOTHING);
  /** Where the pointer is on the loom, while it is over it. */
  readonly pointer = signal<Vec | undefined>(undefined);

  readonly scene = computed(() => this.room.stage.scene.value);
  readonly content = computed(() => this.room.stage.scene.value?.content);
  readonly flaws = computed(() => this.room.stage.scene.value?.view.flaws);
  readonly wisps = computed(() => this.room.stage.scene.value?.view.wisps ?? 0);
  readonly layout = computed(() =>
    layOut(this.room.draft.value, this.content.value?.kinds, this.shift.value),
  );
  /** A friend may have deleted part of the selection. These are what is left. */
  readonly chosenStones = computed((): Stone[] =>
    [...this.runes.value].flatMap((id) => this.layout.value.stones.get(id) ?? []),
  );
  readonly chosenStrands = computed(() =>
    this.layout.value.strands.filter(({ key }) => this.threads.value.has(key)),
  );

  constructor(
    readonly room: Room,
    readonly ownWisp: ReadonlySignal<number | undefined>,
  ) {}

  get hasSelection(): boolean {
    return this.chosenStones.value.length + this.chosenStrands.value.length > 0;
  }

  hitAt(world: Vec): Hit | undefined {
    return hitAt(this.layout.value, world, this.camera.zoom);
  }

  select(
    runes: Iterable<RuneId> = [],
    threads: Iterable<ThreadKey> = [],
    notes: Iterable<NoteId> = [],
  ): void {
    this.notes.value = new Set(notes);
    this.runes.value = new Set(runes);
    this.threads.value = new Set(threads);
  }

  /** Selects what was hit, unless it is part of the selection already. */
  include(hit: Hit | undefined): void {
    if (!hit) this.select();
    else if (hit.type === "strand") {
      if (!this.threads.value.has(hit.strand.key)) this.select([], [hit.strand.key]);
    } else {
      const id = hit.type === "port" ? hit.port.rune : hit.stone.id;
      if (!this.runes.value.has(id)) this.select([id]);
    }
  }

  fit(): void {
    const { stones } = this.layout.value;
    const box = boxAround(stones.size > 0 ? stones.values() : [{ x: 0, y: 0 }]);
    this.camera.fit(grow(box, STONE * 1.25), 24, 1);
  }

  stonesOf(wisp: number): Stone[] {
    const stones = [...this.layout.value.stones.values()];
    return stones.filter(({ rune, kind }) => wispOf(rune, kind) === wisp);
  }

  /** For a wisp with none, shows bare loom below the design, away from the next wisps' places. */
  showRunesOf(wisp: number): void {
    const [own, { stones }] = [this.stonesOf(wisp), this.layout.value];
    if (own.length > 0) this.camera.fit(grow(boxAround(own), STONE * 1.25), 24, 1);
    else if (stones.size > 0) {
      const { left, bottom } = boxAround(stones.values());
      const size = this.camera.size.value;
      const x = left + ((wisp - 1) % PLOTS.across) * PLOTS.width + size.x / 2 - BERTH.x;
      this.camera.lookAt({ x, y: bottom + BERTH.y + size.y / 2 }, 1);
    }
    this.camera.steered = true;
  }

  place(kind: Name, at: Vec = this.freeSpot()): void {
    const id = randomHex(6);
    const declared = this.content.value?.kinds.runes.get(kind)?.settings;
    const [setting, wisp] = [
      declared?.find(({ domain }) => domain.type === "wisp"),
      this.ownWisp.value,
    ];
    const settings = setting && wisp ? { [setting.id]: wisp } : {};
    this.room.edit([{ op: "add-rune", id, rune: { kind, at: pointOf(at), settings } }]);
    this.select([id]);
  }

  /** Where a new thing goes. */
  spot(): Vec {
    return this.pointer.value ?? this.camera.pose.value;
  }

  /** Lays a copy with its middle at `at`, in one edit, and selects it. */
  lay(fragment: Fragment, at: Vec = this.spot()): void {
    const ops = opsToLay(fragment, at, GRID);
    const added = (type: Op["op"]) =>
      ops.flatMap((op) => (op.op === type && "id" in op ? op.id : []));
    this.room.edit(ops);
    this.select(added("add-rune"), [], added("add-note"));
  }

  tie(a: Port, b: Port): void {
    const [from, to] = a.side === "output" ? [a, b] : [b, a];
    const thread = { from: from.rune, output: from.name, to: to.rune, input: to.name };
    this.room.edit([{ op: "add-thread", thread }]);
  }

  set(id: RuneId, setting: Name, value: Value | null): void {
    this.room.edit([{ op: "set-rune", id, setting, value }]);
  }

  /** Moves in a row with one `merge` key are undone together. */
  moveSelection(by: Vec, merge?: string): void {
    if (by.x === 0 && by.y === 0) return;
    this.room.edit(
      this.chosenStones.value.map(({ id, rune }) => {
        return { op: "move-rune", id, at: pointOf({ x: rune.at[0] + by.x, y: rune.at[1] + by.y }) };
      }),
      { merge },
    );
  }

  deleteSelection(): void {
    this.room.edit([
      ...this.chosenStrands.value.map(({ thread }): Op => ({ op: "remove-thread", thread })),
      ...this.chosenStones.value.map(({ id }): Op => ({ op: "remove-rune", id })),
    ]);
    this.select();
  }

  duplicateSelection(): void {
    const copies = new Map<RuneId, RuneId>();
    const ops = this.chosenStones.value.map(({ id: original, rune, x, y }): Op => {
      const id = randomHex(6);
      copies.set(original, id);
      const at = pointOf({ x: x + 3 * GRID, y: y + 3 * GRID });
      return { op: "add-rune", id, rune: { ...rune, at } };
    });
    for (const thread of this.room.draft.value.threads.values()) {
      const [from, to] = [copies.get(thread.from), copies.get(thread.to)];
      if (from && to) ops.push({ op: "add-thread", thread: { ...thread, from, to } });
    }
    this.room.edit(ops);
    this.select(copies.values());
  }

  /** The first place in view, in reading order, that crowds no stone. */
  private freeSpot(): Vec {
    const view = grow(this.camera.visible, -STONE * 1.5);
    const stones = [...this.layout.value.stones.values()];
    for (let y = view.top + STONE; y < view.bottom; y += BERTH.y) {
      for (let x = view.left; x < view.right; x += BERTH.x) {
        const crowds = (stone: Stone): boolean =>
          Math.abs(stone.x - x) < BERTH.x - GRID && Math.abs(stone.y - y) < BERTH.y - GRID;
        if (!stones.some(crowds)) return { x, y };
      }
    }
    return this.camera.pose.value;
  }
}
