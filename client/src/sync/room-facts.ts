import { computed, signal } from "@preact/signals-core";
import type {
  Checkpoint,
  Diagnostic,
  Feat,
  LevelId,
  People,
  Preview,
  RuneId,
  RunStatus,
  ServerMessage,
  Snapshot,
  Tab,
  Welcome,
} from "../protocol/generated";
import { Emitter } from "./emitter";
import type { Place } from "./replica";

/** What the server has said of a room, where hearing it is all there is to do. */
export class RoomFacts {
  readonly online = signal(false);
  /** Why the server turned this page away for good. */
  readonly farewell = signal<string | undefined>(undefined);
  readonly isDeleted = signal(false);
  /** Why the server is saving nothing. */
  readonly trouble = signal<string | undefined>(undefined);
  readonly welcome = signal<Welcome | undefined>(undefined);
  readonly level = signal<LevelId>("");
  /** The level and its open design. A gesture that began in one place must not end in another. */
  readonly place = signal<Place>({ level: "", design: "" });
  /** The names of the room's levels that have no file, as they were when it last changed level. */
  readonly made = signal<Snapshot["made"]>({});
  readonly tabs = signal<readonly Tab[]>([]);
  /** The latest that the server has announced, which may not be shown yet. */
  readonly root = signal("");
  readonly run = signal<RunStatus | undefined>(undefined);
  /** The runes that pause the room's run when they light. */
  readonly breakpoints = computed(
    (): ReadonlySet<RuneId> => new Set(this.breakpointIds.value.split(" ").filter(Boolean)),
  );
  /** As one string, so that an equal list is no change. */
  private readonly breakpointIds = computed(() => this.run.value?.breakpoints.join(" ") ?? "");
  readonly people = signal<People>({ editors: [], spectators: 0 });
  readonly problems = signal<readonly Diagnostic[]>([]);
  /** The room's checkpoints, newest first, once `history` has been requested. */
  readonly history = signal<readonly Checkpoint[] | undefined>(undefined);
  /** The answer to the latest `preview`. */
  readonly preview = signal<Preview | undefined>(undefined);
  /** Why something that this page asked for was not done. */
  readonly refusals = new Emitter<string>();
  readonly notices = new Emitter<string>();
  /** What this player has been credited with. */
  readonly feats = new Emitter<Feat>();
  /** Of a loss or a risk, which must not be missed. */
  readonly warnings = new Emitter<string>();

  readonly mayEdit = computed(
    () => (this.welcome.value?.role ?? "spectator") !== "spectator" && !this.farewell.value,
  );

  protected note(message: ServerMessage): void {
    switch (message.type) {
      case "welcome":
        this.welcome.value = message;
        break;
      case "room": {
        const { name, listed, links } = message;
        this.welcome.value &&= { ...this.welcome.value, name, listed, links };
        break;
      }
      case "snapshot":
        this.noteSnapshot(message);
        break;
      case "saving":
        this.trouble.value = message.trouble ?? undefined;
        break;
      case "notice":
        (message.lasting ? this.warnings : this.notices).emit(message.text);
        break;
      case "refused":
        this.refusals.emit(message.reason);
        break;
      case "feat":
        this.feats.emit(message);
        break;
      case "tabs":
        this.tabs.value = message.tabs;
        break;
      case "history":
        this.history.value = message.checkpoints;
        break;
      case "preview":
        this.preview.value = message;
        break;
      case "frame":
        this.root.value = message.root;
        break;
      case "run":
        this.run.value = message;
        break;
      case "people":
        this.people.value = message;
        break;
      case "problems":
        this.problems.value = message.problems;
        break;
    }
  }

  private noteSnapshot(snapshot: Snapshot): void {
    this.trouble.value = snapshot.trouble ?? undefined;
    const { level, design_id: design } = snapshot;
    const before = this.place.value;
    if (level !== before.level || design !== before.design) this.place.value = { level, design };
    this.level.value = level;
    this.tabs.value = snapshot.tabs;
    this.made.value = snapshot.made;
    this.root.value = snapshot.root;
    this.run.value = snapshot.run;
    this.people.value = snapshot.people;
    this.problems.value = snapshot.problems;
  }
}
