import type {
  Actor,
  ActorId,
  CellChange,
  Ending,
  Flaw,
  Held,
  Memory,
  Name,
  PortId,
  RuneId,
  Step,
} from "../protocol/generated";
import { type CellKey, cellKey, FACINGS } from "./hex";

export type OutputKey = string;

export function outputKey(rune: RuneId, output: Name): OutputKey {
  return `${rune} ${output}`;
}

/** The run as the server's steps have described it. The client never simulates. */
export class RunView {
  step = 0;
  actors = new Map<ActorId, Actor>();
  cells = new Map<CellKey, CellChange>();
  /** Outputs, and the inputs of runes that have none. */
  lit = new Set<OutputKey>();
  /** What each memory rune holds. */
  held = new Map<RuneId, Readonly<Record<Name, Held>>>();
  flaws: ReadonlyMap<RuneId, Flaw> = new Map();
  status: readonly string[] = [];
  ending: Ending | null = null;
  /** The highest number that a wisp has had in this run. */
  wisps = 0;
  /** These count changes to the mutable parts, so that a layer can tell when to redraw. */
  versions = { actors: 0, cells: 0, lit: 0, held: 0 };
  private ports = new Map<PortId, OutputKey>();
  private numbers = new Map<OutputKey, PortId>();
  /** By number. What they held is of the step that listed them. */
  private memories: readonly Memory[] = [];

  /** About how many things a copy holds. */
  get size(): number {
    return this.actors.size + this.cells.size + 2 * this.ports.size + this.held.size;
  }

  apply(step: Step): void {
    this.step = step.step;
    if (step.reset) this.forget();

    for (const id of step.gone ?? []) this.actors.delete(id);
    for (const actor of step.actors ?? []) {
      this.actors.set(actor.id, actor);
      this.wisps = Math.max(this.wisps, actor.wisp ?? 0);
    }
    for (const [id, column, row, sixths] of step.moves ?? []) {
      const actor = this.actors.get(id);
      const facing = FACINGS[sixths];
      if (actor && facing) this.actors.set(id, { ...actor, at: [column, row], facing });
    }

    for (const change of step.cells ?? []) {
      if (change.tile === null && change.marks.length === 0) this.cells.delete(cellKey(change.at));
      else this.cells.set(cellKey(change.at), change);
    }

    for (const [id, rune, output] of step.ports ?? []) this.number(outputKey(rune, output), id);
    for (const id of step.flips ?? []) {
      const output = this.ports.get(id);
      if (output !== undefined && !this.lit.delete(output)) this.lit.add(output);
    }

    if (step.memories) {
      this.memories = step.memories;
      this.held.clear();
      for (const [rune, name, held] of step.memories) this.hold(rune, name, held);
    }
    for (const [number, held] of step.held ?? []) {
      const memory = this.memories[number];
      if (memory) this.hold(memory[0], memory[1], held);
    }

    if (step.flaws) this.flaws = new Map(step.flaws.map((flaw) => [flaw.rune, flaw]));
    if (step.status) this.status = step.status;
    if (step.ending) this.ending = step.ending;

    if (step.reset || step.gone || step.actors || step.moves) this.versions.actors++;
    if (step.reset || step.cells) this.versions.cells++;
    if (step.reset || step.ports || step.flips) this.versions.lit++;
    if (step.reset || step.memories || step.held) this.versions.held++;
  }

  numberOf(output: OutputKey): PortId | undefined {
    return this.numbers.get(output);
  }

  memoryNumber(rune: RuneId, name: Name): number | undefined {
    const number = this.memories.findIndex((it) => it[0] === rune && it[1] === name);
    return number < 0 ? undefined : number;
  }

  wisp(number: number): Actor | undefined {
    for (const actor of this.actors.values()) if (actor.wisp === number) return actor;
    return undefined;
  }

  clone(): RunView {
    return Object.assign(new RunView(), this, {
      actors: new Map(this.actors),
      cells: new Map(this.cells),
      lit: new Set(this.lit),
      held: new Map(this.held),
      ports: new Map(this.ports),
      numbers: new Map(this.numbers),
      versions: { ...this.versions },
    });
  }

  /** The record is replaced, since copies of the view share it. */
  private hold(rune: RuneId, name: Name, held: Held): void {
    this.held.set(rune, { ...this.held.get(rune), [name]: held });
  }

  /** A number has one output, and an output one number. */
  private number(output: OutputKey, id: PortId): void {
    const [formerOutput, formerId] = [this.ports.get(id), this.numbers.get(output)];
    if (formerOutput !== undefined) {
      this.lit.delete(formerOutput);
      this.numbers.delete(formerOutput);
    }
    if (formerId !== undefined) this.ports.delete(formerId);
    this.lit.delete(output);
    this.ports.set(id, output);
    this.numbers.set(output, id);
  }

  private forget(): void {
    for (const part of [this.actors, this.cells, this.lit, this.ports, this.numbers]) part.clear();
    this.held.clear();
    this.memories = [];
    this.flaws = new Map();
    this.status = [];
    this.ending = null;
    this.wisps = 0;
  }
}
