import { batch, computed, signal } from "@preact/signals-core";
import { EMPTY_DRAFT } from "../model/draft";
import { randomHex } from "../model/random";
import {
  type ClientMessage,
  type Diagnostic,
  type Hello,
  type Inspection,
  type LevelId,
  type Op,
  type People,
  type RunStatus,
  type ServerMessage,
  type Snapshot,
  type Target,
  VERSION,
  type Welcome,
} from "../protocol/generated";
import { Connection, type Dial } from "./connection";
import { Emitter } from "./emitter";
import { Replica } from "./replica";
import { type Load, type Source, Stage } from "./stage";
import { Verdict } from "./verdict";

export type Ticket = Pick<Hello, "key" | "name" | "room" | "token">;
export type Request = Exclude<ClientMessage, { type: "hello" | "edit" | "rename" | "inspect" }>;
export type SaveState = "saved" | "saving" | "offline";

export const MAX_PENDING_EDITS = 1_000;

export function targetKey(target: Target | undefined): string | undefined {
  return target && `${target.type} ${target.type === "cell" ? target.at : target.id}`;
}

/** One page's stay in a room, across as many connections as it takes. */
export class Session<Content extends Source> {
  readonly online = signal(false);
  /** Why the server turned this page away for good. */
  readonly farewell = signal<string | undefined>(undefined);
  readonly welcome = signal<Welcome | undefined>(undefined);
  readonly level = signal<LevelId>("");
  /** The latest that the server has announced, which may not be shown yet. */
  readonly root = signal("");
  readonly draft = signal(EMPTY_DRAFT);
  readonly run = signal<RunStatus | undefined>(undefined);
  readonly people = signal<People>({ editors: [], spectators: 0 });
  readonly problems = signal<readonly Diagnostic[]>([]);
  readonly unsaved = signal(0);
  /** What this page inspects, and the server's latest word on it. */
  readonly target = signal<Target | undefined>(undefined);
  readonly inspection = signal<Inspection | undefined>(undefined);
  /** Why something that this page asked for was not done. */
  readonly refusals = new Emitter<string>();
  readonly stage: Stage<Content>;
  readonly verdict: Verdict<Content>;

  readonly mayEdit = computed(
    () => (this.welcome.value?.role ?? "spectator") !== "spectator" && !this.farewell.value,
  );
  readonly saveState = computed((): SaveState => {
    if (!this.online.value) return "offline";
    return this.unsaved.value > 0 ? "saving" : "saved";
  });

  private readonly replica = new Replica(randomHex(12));
  private readonly connection: Connection;
  private renamed = false;
  private isAway = false;

  constructor(
    private ticket: Ticket,
    dial: Dial,
    load: Load<Content>,
  ) {
    this.stage = new Stage(load);
    this.verdict = new Verdict(this.stage, () => {
      this.request({ type: "show-failure", everyone: false });
    });
    this.connection = new Connection(dial, {
      opened: () => {
        const resume = [this.replica.stream];
        this.connection.send({ type: "hello", version: VERSION, ...this.ticket, resume });
      },
      received: (message) => batch(() => this.receive(message)),
      dropped: () => {
        this.online.value = false;
      },
      ended: (reason) => {
        this.online.value = false;
        this.farewell.value = reason;
      },
    });
    this.connection.open();
  }

  /** Shows the edit at once, and sends it now or when the connection is back. */
  edit(ops: Op[]): void {
    if (ops.length === 0 || !this.mayEdit.value) return;
    if (this.replica.pending.length >= MAX_PENDING_EDITS) {
      this.refusals.emit("Too many edits are waiting to be saved. Wait for the server to return.");
      return;
    }
    const edit = this.replica.edit(ops);
    batch(() => this.showReplica());
    if (this.online.value) this.connection.send({ type: "edit", ...edit });
  }

  /** Unlike an edit, a request means little later, so it is not kept. */
  request(request: Request): void {
    if (this.online.value) this.connection.send(request);
    else this.refusals.emit("That needs the server, and the connection is down.");
  }

  rename(name: string): void {
    this.ticket = { ...this.ticket, name };
    this.renamed = !this.online.value;
    if (this.online.value) this.connection.send({ type: "rename", name });
  }

  inspect(target: Target | undefined): void {
    // The server can only tell of the room's own run.
    if (target ? this.stage.showing.peek() : !this.target.value) return;
    this.target.value = target;
    // One answer stays until the next, so that the panel doesn't blink.
    if (!target || !this.online.value) this.inspection.value = undefined;
    if (this.online.value) this.connection.send({ type: "inspect", target: target ?? null });
  }

  /** Leaves the room while nobody is looking, and comes back when someone is. */
  attend(isLooking: boolean): void {
    if (this.isAway !== isLooking || this.farewell.peek()) return;
    this.isAway = !isLooking;
    if (isLooking) this.connection.open();
    else this.close();
  }

  close(): void {
    this.connection.close();
    this.online.value = false;
  }

  private receive(message: ServerMessage): void {
    switch (message.type) {
      case "welcome":
        this.welcome.value = message;
        break;
      case "snapshot":
        this.takeSnapshot(message);
        break;
      case "edits":
        this.replica.confirm(message.edits);
        break;
      case "duplicate":
        this.replica.withdraw(message.id);
        break;
      case "rejected":
        this.replica.withdraw(message.id);
        this.refusals.emit(`Your edit was undone: ${message.reason}`);
        break;
      case "refused":
        this.refusals.emit(message.reason);
        break;
      case "frame":
        this.root.value = message.root;
        this.stage.advance({ root: message.root, level: this.level.value }, message.steps);
        break;
      case "inspection":
        if (targetKey(message.target) === targetKey(this.target.value))
          this.inspection.value = message;
        break;
      case "run":
        if (message.failure && !this.run.value?.failure) this.stage.endShowing();
        this.run.value = message;
        break;
      case "proving":
        this.verdict.reset(this.verdict.report.value, message);
        break;
      case "verdict":
        this.verdict.conclude(message.report);
        break;
      case "failing-run":
        this.verdict.receive(message.steps);
        break;
      case "people":
        this.people.value = message;
        break;
      case "problems":
        this.problems.value = message.problems;
        break;
    }
    this.showReplica();
  }

  private takeSnapshot(snapshot: Snapshot): void {
    // An actor's number may have gone to another while this page was away.
    const isStale = !this.online.value && this.target.value?.type === "actor";
    if (isStale || snapshot.level !== this.level.value) this.inspect(undefined);
    this.replica.reset(snapshot);
    this.level.value = snapshot.level;
    this.root.value = snapshot.root;
    this.run.value = snapshot.run;
    this.people.value = snapshot.people;
    this.problems.value = snapshot.problems;
    this.verdict.reset(snapshot.verdict, snapshot.proving);
    this.stage.advance({ root: snapshot.root, level: snapshot.level }, [snapshot.view]);
    if (this.online.value) return;

    // Only now is it known which edits the server lacks, and no newer one may overtake them.
    this.online.value = true;
    for (const edit of this.replica.pending) this.connection.send({ type: "edit", ...edit });
    if (this.renamed) this.rename(this.ticket.name);
    if (this.target.value) this.inspect(this.target.value);
  }

  private showReplica(): void {
    this.draft.value = this.replica.shown;
    this.unsaved.value = this.replica.pending.length;
  }
}
