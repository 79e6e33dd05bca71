import { batch, computed, type ReadonlySignal, signal } from "@preact/signals-core";
import { Camera } from "../canvas/camera";
import type { Room } from "../canvas/room";
import type { Draft, ThreadKey } from "../model/draft";
import { type Fragment, opsToLay } from "../model/fragment";
import { wispOf } from "../model/settings";
import { type Box, boxAround, contains, grow, type Vec } from "../model/vec";
import { applyOps } from "../model/writes";
import type { Name, NoteId, Op, RuneId } from "../protocol/generated";
import { extentOf, type Hit, hitAt } from "./hit";
import {
  GRID,
  layOut,
  type Port,
  type Shift,
  type Slip,
  STONE,
  type Stone,
  type Strand,
} from "./layout";
import type { Prompt } from "./prompt";
import { BERTH, boxAroundBoxes } from "./space";
import type { Weave } from "./weave";
import { describeSelection } from "./words";

/** What a gesture shows before it is an edit. */
export type Sketch =
  | { readonly type: "thread"; readonly start: Port; readonly end: Vec; readonly tied: boolean }
  | { readonly type: "box"; readonly box: Box }
  | { readonly type: "stone"; readonly kind: Name; readonly at: Vec; readonly splits?: Strand }
  | { readonly type: "splice"; readonly stone: Stone; readonly splits: Strand }
  | { readonly type: "cut"; readonly stroke: readonly Vec[]; readonly strands: readonly Strand[] };

/** What the next drag does, for those who have no key to hold. */
export type Mode = "box" | "knife";

const NOTHING: ReadonlySet<string> = new Set();
const NONE: readonly never[] = [];
const PLOTS = { across: 4, width: 45 * GRID };
/** What the loom's buttons and the selection's card take of the view, in CSS pixels. */
const INSET = { top: 56, side: 24, bottom: 88 };
const LEAST_HEIGHT_FOR_CARD = 340;
/** From a stone's middle to the ends of its tablet and its words. */
const HALO = { top: 48, side: 92, bottom: 88 };

export function idsAdded(ops: readonly Op[], type: "add-rune" | "add-note"): string[] {
  return ops.flatMap((op) => (op.op === type ? op.id : []));
}

/** This page's selection, view and gestures on the loom. `commands.ts` has the edits they make. */
export class Editor implements Weave {
  readonly camera = new Camera(0.02, 2.5);
  readonly shift = signal<Shift | undefined>(undefined);
  readonly sketch = signal<Sketch | undefined>(undefined);
  /** Operations that a gesture shows as if they were done. */
  readonly pretence = signal<((draft: Draft) => readonly Op[]) | undefined>(undefined);
  readonly hover = signal<Hit | undefined>(undefined);
  readonly runes = signal<ReadonlySet<RuneId>>(NOTHING);
  readonly threads = signal<ReadonlySet<ThreadKey>>(NOTHING);
  readonly notes = signal<ReadonlySet<NoteId>>(NOTHING);
  /** Where the pointer is on the loom, while it is over it. */
  readonly pointer = signal<Vec | undefined>(undefined);
  readonly prompt = signal<Prompt | undefined>(undefined);
  readonly mode = signal<Mode | undefined>(undefined);
  /** The latest news for a screen reader. */
  readonly said = signal({ text: "", count: 0 });
  /** While Space is held: whether it has been used to drag the view. */
  spaceBar: { dragged: boolean } | undefined;

  readonly scene = computed(() => this.room.stage.scene.value);
  readonly content = computed(() => this.room.stage.scene.value?.content);
  readonly flaws = computed(() => this.room.stage.scene.value?.view.flaws);
  readonly allow = computed(() => this.room.stage.scene.value?.content.sheet.allow);
  readonly wisps = computed(() => this.room.stage.scene.value?.view.wisps ?? 0);
  private readonly shown = computed(() => {
    const draft = this.room.draft.value;
    const ops = this.pretence.value?.(draft) ?? NONE;
    return ops.length > 0 ? applyOps(draft, ops) : draft;
  });
  /** The layout but for a drag's shift, so what reads it is not worked out again at every move. */
  readonly settled = computed(() => layOut(this.shown.value, this.content.value?.kinds));
  readonly layout = computed(() =>
    layOut(this.shown.value, this.content.value?.kinds, this.shift.value),
  );
  /** A friend may have deleted part of the selection. These are what is left, as they are settled. */
  readonly chosenStones = computed((): Stone[] => {
    const { stones } = this.settled.value;
    return [...this.runes.value].flatMap((id) => stones.get(id) ?? []);
  });
  readonly chosenNotes = computed((): Slip[] => {
    const { notes } = this.settled.value;
    return [...this.notes.value].flatMap((id) => notes.get(id) ?? []);
  });
  readonly chosenStrands = computed((): readonly Strand[] => {
    const keys = this.threads.value;
    return keys.size === 0 ? NONE : this.layout.value.strands.filter(({ key }) => keys.has(key));
  });
  /** The selected stone, when nothing else is selected. */
  readonly onlyStone = computed(() => (this.chosen === 1 ? this.chosenStones.value[0] : undefined));

  constructor(
    readonly room: Room,
    readonly ownWisp: ReadonlySignal<number | undefined>,
  ) {}

  /** How many things are selected. */
  get chosen(): number {
    const [stones, notes] = [this.chosenStones.value, this.chosenNotes.value];
    return stones.length + notes.length + this.chosenStrands.value.length;
  }

  get hasSelection(): boolean {
    return this.chosen > 0;
  }

  /** Around the selected stones and notes. */
  get chosenBox(): Box | undefined {
    const boxes = [
      ...this.chosenStones.value.map(extentOf),
      ...this.chosenNotes.value.map((it) => it.box),
    ];
    return boxes.length > 0 ? boxAroundBoxes(boxes) : undefined;
  }

  hitAt(world: Vec, touch = false): Hit | undefined {
    return hitAt(this.settled.value, world, this.camera.zoom, touch);
  }

  say(text: string): void {
    this.said.value = { text, count: this.said.peek().count + 1 };
  }

  select(
    runes: Iterable<RuneId> = [],
    threads: Iterable<ThreadKey> = [],
    notes: Iterable<NoteId> = [],
  ): void {
    batch(() => {
      this.runes.value = new Set(runes);
      this.threads.value = new Set(threads);
      this.notes.value = new Set(notes);
    });
  }

  isChosen(hit: Hit): boolean {
    const [set, id] = this.placeOf(hit);
    return set.value.has(id);
  }

  /** Puts what was hit into the selection or takes it out, and leaves the rest. */
  toggle(hit: Hit): void {
    const [set, id] = this.placeOf(hit);
    const ids = new Set(set.value);
    if (!ids.delete(id)) ids.add(id);
    set.value = ids;
  }

  selectOnly(hit: Hit | undefined): void {
    batch(() => {
      this.select();
      if (hit) this.toggle(hit);
    });
  }

  /** Selects what was hit, unless it is part of the selection already. */
  include(hit: Hit | undefined): void {
    if (!hit || !this.isChosen(hit)) this.selectOnly(hit);
  }

  fit(): void {
    const { stones, notes } = this.settled.value.resting;
    const boxes = notes.map(({ box }) => grow(box, -STONE / 2));
    if (stones.length > 0) boxes.push(boxAround(stones));
    this.frame(boxes.length > 0 ? boxAroundBoxes(boxes) : boxAround([{ x: 0, y: 0 }]));
  }

  /** Fits a box between the loom's buttons and, if the view can spare the height, the card. */
  frame({ left, top, right, bottom }: Box, closest = 1, withCard = this.hasSelection): void {
    const { camera } = this;
    const box = {
      left: left - HALO.side,
      top: top - HALO.top,
      right: right + HALO.side,
      bottom: bottom + HALO.bottom,
    };
    const height = camera.size.value.y;
    camera.fit(box, 4, closest, {
      top: Math.min(INSET.top, height / 4),
      bottom: withCard && height >= LEAST_HEIGHT_FOR_CARD ? INSET.bottom : 0,
    });
  }

  /** After the view has lost height: brings back the runes that were in it, and `were` says which. */
  keepInSight(were: Box): void {
    const { camera } = this;
    const stones = this.settled.value.resting.stones.filter((stone) => contains(were, stone));
    const floor = camera.visible.bottom - INSET.bottom / camera.zoom;
    if (stones.every((stone) => extentOf(stone).bottom <= floor)) return;
    const { steered } = camera;
    this.frame(boxAround(stones), camera.zoom, true);
    camera.steered = steered;
  }

  /** Brings the selection into view by the least move, or if it is too large, by fitting it. */
  reveal(): void {
    const [{ camera }, box] = [this, this.chosenBox];
    if (!box || camera.size.value.x === 0) return;
    const [view, { x, y, zoom }] = [camera.visible, camera.pose.value];
    const [left, right] = [box.left - INSET.side / zoom, box.right + INSET.side / zoom];
    const [top, bottom] = [box.top - INSET.top / zoom, box.bottom + INSET.bottom / zoom];
    const across = Math.min(0, left - view.left) + Math.max(0, right - view.right);
    const down = Math.min(top - view.top, Math.max(0, bottom - view.bottom));
    const isTooTall = bottom - top > view.bottom - view.top && !this.onlyStone.value;
    if (right - left > view.right - view.left || isTooTall) this.frame(box);
    else if (across !== 0 || down !== 0) camera.lookAt({ x: x + across, y: y + down });
  }

  stonesOf(wisp: number): Stone[] {
    const { stones } = this.settled.value.resting;
    return stones.filter(({ rune, kind }) => wispOf(rune, kind) === wisp);
  }

  /** For a wisp with none, shows bare loom below the design, away from the next wisps' places. */
  showRunesOf(wisp: number): void {
    const [own, { stones }] = [this.stonesOf(wisp), this.settled.value];
    if (own.length > 0) this.frame(boxAround(own));
    else if (stones.size > 0) {
      const { left, bottom } = boxAround(stones.values());
      const size = this.camera.size.value;
      const x = left + ((wisp - 1) % PLOTS.across) * PLOTS.width + size.x / 2 - BERTH.x;
      this.camera.lookAt({ x, y: bottom + BERTH.y + size.y / 2 }, 1);
    }
    this.camera.steered = true;
  }

  /** Where a new thing goes. */
  spot(): Vec {
    const pointer = this.pointer.value;
    return pointer && contains(this.camera.visible, pointer) ? pointer : this.camera.pose.value;
  }

  /** Lays a copy with its middle at `at`, in one edit, and selects it. */
  lay(fragment: Fragment, at: Vec = this.spot()): void {
    const ops = opsToLay(fragment, at, GRID);
    this.room.edit(ops);
    this.select(idsAdded(ops, "add-rune"), [], idsAdded(ops, "add-note"));
    if (this.hasSelection) this.say(`Added ${describeSelection(this)}.`);
  }

  deleteSelection(): void {
    if (!this.hasSelection) return;
    this.say(`Deleted ${describeSelection(this)}.`);
    this.room.edit([
      ...this.chosenStrands.value.map(({ thread }): Op => ({ op: "remove-thread", thread })),
      ...this.chosenStones.value.map(({ id }): Op => ({ op: "remove-rune", id })),
      ...this.chosenNotes.value.map(({ id }): Op => ({ op: "remove-note", id })),
    ]);
    this.select();
  }

  private placeOf(hit: Hit): [Editor["runes"], string] {
    if (hit.type === "strand") return [this.threads, hit.strand.key];
    if (hit.type === "note") return [this.notes, hit.note.id];
    return [this.runes, hit.type === "port" ? hit.port.rune : hit.stone.id];
  }
}
