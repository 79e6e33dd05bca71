import type {
  Actor,
  ActorId,
  CellChange,
  Ending,
  Flaw,
  Held,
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

    if (step.flaws) this.flaws = new Map(step.flaws.map((flaw) => [flaw.rune, flaw]));
    if (step.status) this.status = step.status;
    if (step.ending) this.ending = step.ending;

    if (step.reset || step.gone || step.actors || step.moves) this.versions.actors++;
    if (step.reset || step.cells) this.versions.cells++;
    if (step.reset || step.ports || step.flips) this.versions.lit++;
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
    this.flaws = new Map();
    this.status = [];
    this.ending = null;
    this.wisps = 0;
  }
}
