import {
  batch,
  computed,
  effect,
  type ReadonlySignal,
  signal,
  untracked,
} from "@preact/signals-core";
import type { Draft } from "../model/draft";
import { randomHex } from "../model/random";
import {
  type CheckpointId,
  type ClientMessage,
  type Hello,
  type Inspection,
  type Links,
  type Op,
  type Seen,
  type ServerMessage,
  type Snapshot,
  type Target,
  VERSION,
} from "../protocol/generated";
import { Chat } from "./chat";
import { Connection, DELETED, type Dial } from "./connection";
import { Editing } from "./editing";
import { Gazing } from "./gazing";
import type { OutboxStore } from "./outbox";
import { Presences } from "./presence";
import { RoomFacts } from "./room-facts";
import { type Load, type Source, Stage } from "./stage";
import { Timeline } from "./timeline";
import { Verdict } from "./verdict";

export type Ticket = Pick<Hello, "key" | "name" | "room" | "token" | "spectate">;
export type Request = Exclude<
  ClientMessage,
  { type: "hello" | "edit" | "rename" | "inspect" | "restore" | "ping" | "presence" | "chat" }
>;
export type SaveState = "saved" | "saving" | "failing" | "offline";

const REWOUND =
  "The server has gone back to an earlier save, so this room's latest edits are gone.";
const UNKEPT =
  "This browser can't store your unsaved edits. Keep the page open until they are saved.";

export function targetKey(target: Target | undefined): string | undefined {
  return target && `${target.type} ${target.type === "cell" ? target.at : target.id}`;
}

/** One page's stay in a room, across as many connections as it takes. */
export class Session<Content extends Source> extends RoomFacts {
  /** Why the server last closed, if it said, while this page tries again. */
  readonly dropReason = signal<string | undefined>(undefined);
  readonly draft: ReadonlySignal<Draft>;
  readonly unsaved: ReadonlySignal<number>;
  /** All unsaved edits are safely in the browser's outbox. */
  readonly isKept: ReadonlySignal<boolean>;
  /** What this page inspects, and the server's latest word on it. */
  readonly target = signal<Target | undefined>(undefined);
  readonly inspection = signal<Inspection | undefined>(undefined);
  readonly stage: Stage<Content>;
  readonly verdict: Verdict<Content>;
  readonly timeline: Timeline<Content>;
  readonly gazing: Gazing;
  readonly presence = new Presences(this, (message) => this.connection.send(message));
  readonly chat = new Chat(this, (message) => this.connection.send(message));

  readonly saveState = computed((): SaveState => {
    if (!this.online.value) return "offline";
    if (this.trouble.value !== undefined) return "failing";
    return this.unsaved.value > 0 ? "saving" : "saved";
  });
  readonly canUndo = computed((): boolean => this.mayEdit.value && this.editing.canUndo.value);
  readonly canRedo = computed((): boolean => this.mayEdit.value && this.editing.canRedo.value);

  private readonly editing: Editing;
  private readonly connection: Connection;
  private seen: Seen | undefined;
  private wantsHistory = false;
  private renamed = false;
  private isAway = false;

  constructor(
    private ticket: Ticket,
    dial: Dial,
    load: Load<Content>,
    store?: OutboxStore,
  ) {
    super();
    this.stage = new Stage(load, (level) =>
      level === this.level.value ? this.draft.value.plan : undefined,
    );
    this.timeline = new Timeline(this.stage, this);
    this.gazing = new Gazing(this);
    this.stage.showing.subscribe((showing) => showing && this.inspect(undefined));
    this.verdict = new Verdict(this.stage, () => {
      this.request({ type: "show-failure", everyone: false });
    });
    this.editing = new Editing(
      {
        send: (message) => this.connection.send(message),
        refuse: (reason) => this.refusals.emit(reason),
        tell: (text) => this.notices.emit(text),
      },
      store,
    );
    const { draft, unsaved, outbox, stream: page } = this.editing;
    [this.draft, this.unsaved, this.isKept] = [draft, unsaved, outbox.isKept];
    const isAtRisk = computed(() => {
      const isStuck = ["offline", "failing"].includes(this.saveState.value);
      return isStuck && outbox.isBroken.value && !outbox.isKept.value;
    });
    effect(() => {
      if (isAtRisk.value) untracked(() => this.warnings.emit(UNKEPT));
    });
    this.connection = new Connection(dial, {
      opened: () => {
        const about = { resume: this.editing.resume, page, seen: this.seen };
        this.connection.send({ type: "hello", version: VERSION, ...this.ticket, ...about });
      },
      received: (message) => batch(() => this.receive(message)),
      lost: (code, reason) => {
        this.online.value = false;
        this.dropReason.value = reason || undefined;
        return this.editing.disconnected(code, reason);
      },
      ended: (reason, code) => {
        this.farewell.value = reason;
        this.dropReason.value = undefined;
        // A room that is only missing may be back with the right data folder, and whoever is locked
        // out may be given a new link.
        this.isDeleted.value = code === DELETED;
        if (code === DELETED) this.editing.discard();
      },
    });
    this.connection.open();
  }

  /**
   * Shows the edit at once, and sends it now or when the connection is back. Edits in a row with
   * one `merge` key are one gesture to undo.
   */
  edit(ops: Op[], { merge }: { merge?: string } = {}): void {
    // Between the first welcome and its snapshot there is no level to edit.
    if (ops.length === 0 || !this.mayEdit.peek() || !this.level.peek()) return;
    batch(() => this.editing.edit(ops, merge));
  }

  undo(): void {
    if (this.canUndo.peek()) batch(() => this.editing.turn("undo"));
  }

  redo(): void {
    if (this.canRedo.peek()) batch(() => this.editing.turn("redo"));
  }

  /** It comes back as an edit, which this page can undo. */
  restore(checkpoint: CheckpointId): void {
    const stream = randomHex(12);
    this.editing.undoing.expect(stream);
    this.ask({ type: "restore", checkpoint, stream });
  }

  /** Unlike an edit, a request means little later, so it is not kept. A wish for history is. */
  request(request: Request): void {
    if (request.type === "history") this.wantsHistory = true;
    if (request.type !== "history" || this.online.peek()) this.ask(request);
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
    // A tab that has just been closed may have left edits behind.
    if (isLooking) this.adopt();
    if (this.isAway !== isLooking || this.farewell.peek()) return;
    this.isAway = !isLooking;
    if (isLooking) this.connection.open();
    else this.close();
  }

  /** For when the browser comes online. */
  wake(): void {
    this.connection.wake();
  }

  close(): void {
    this.connection.close();
    this.online.value = false;
    this.editing.disconnected();
  }

  private ask(message: ClientMessage): void {
    if (this.online.peek()) this.connection.send(message);
    else this.refusals.emit("That needs the server, and the connection is down.");
  }

  private adopt(): void {
    if (this.online.peek() && this.mayEdit.peek()) void this.editing.adopt();
  }

  private receive(message: ServerMessage): void {
    const before = { place: this.place.value, run: this.run.value };
    this.note(message);
    this.presence.hear(message);
    this.chat.hear(message);
    switch (message.type) {
      case "welcome":
        this.editing.limits = message.limits;
        this.keepToken(message.links);
        if (!message.rewound) break;
        this.seen = undefined;
        this.editing.undoing.clear();
        this.warnings.emit(REWOUND);
        break;
      case "room":
        this.keepToken(message.links);
        break;
      case "snapshot":
        this.takeSnapshot(message, this.place.value !== before.place);
        break;
      case "edits":
        this.seen = { era: message.era, revision: message.revision };
        this.editing.confirm(message.edits);
        break;
      case "duplicate":
        this.editing.withdraw(message.id);
        break;
      case "rejected":
        this.editing.withdraw(message.id, message.reason);
        break;
      case "pong":
        this.editing.pong();
        break;
      case "frame":
        this.stage.advance({ root: message.root, level: this.level.value }, message.steps);
        break;
      case "inspection":
        if (targetKey(message.target) === targetKey(this.target.value))
          this.inspection.value = message;
        break;
      case "run":
        if (message.failure && !before.run?.failure) this.stage.endShowing();
        break;
      case "proving":
        this.verdict.reset(this.verdict.report.value, message);
        break;
      case "verdict":
        this.verdict.conclude(message.report);
        break;
      case "past":
        this.timeline.receive(message.steps);
        break;
      case "gazes":
        this.gazing.receive(message.gazes);
        break;
      case "failing-run":
        this.verdict.receive(message.steps);
        break;
    }
  }

  private keepToken(links: Links): void {
    this.ticket = { ...this.ticket, token: links.edit ?? links.watch };
  }

  private takeSnapshot(snapshot: Snapshot, isNewPlace: boolean): void {
    // An actor's number may have gone to another while this page was away.
    const isStale = !this.online.value && this.target.value?.type === "actor";
    if (isStale || isNewPlace) this.inspect(undefined);
    this.seen = { era: snapshot.era, revision: snapshot.revision };
    this.editing.reset(snapshot);
    this.stage.endShowing();
    this.verdict.reset(snapshot.verdict, snapshot.proving);
    this.stage.advance({ root: snapshot.root, level: snapshot.level }, [snapshot.view]);
    if (this.wantsHistory) this.connection.send({ type: "history" });
    if (this.online.value) return;

    this.online.value = true;
    this.dropReason.value = undefined;
    this.adopt();
    if (this.renamed) this.rename(this.ticket.name);
    if (this.target.value) this.inspect(this.target.value);
  }
}
