import { applyOps, type Draft, draftOf, EMPTY_DRAFT } from "../model/draft";
import type {
  DesignId,
  Edit,
  EditId,
  LevelId,
  Op,
  Snapshot,
  StreamId,
} from "../protocol/generated";

/** What the server has confirmed, with this page's unacknowledged edits laid over it. */
export class Replica {
  shown: Draft = EMPTY_DRAFT;
  /** Oldest first. */
  pending: readonly Edit[] = [];
  private confirmed: Draft = EMPTY_DRAFT;
  private level: LevelId = "";
  private design: DesignId = "";
  private seq = 0;

  constructor(readonly stream: StreamId) {}

  edit(ops: Op[]): Edit {
    const id = { stream: this.stream, seq: ++this.seq };
    const edit = { id, level: this.level, design: this.design, ops };
    this.pending = [...this.pending, edit];
    this.shown = applyOps(this.shown, ops);
    return edit;
  }

  reset(snapshot: Snapshot): void {
    this.level = snapshot.level;
    this.design = snapshot.design_id;
    this.confirmed = draftOf(snapshot.design, snapshot.overlay);
    const applied = snapshot.applied[this.stream] ?? 0;
    this.pending = this.pending.filter(({ id }) => id.seq > applied);
    this.rebase();
  }

  /** Takes edits in the server's order, this page's among them. */
  confirm(edits: readonly Edit[]): void {
    const asForeseen = edits.every(({ id }, index) => this.isOwn(id, this.pending[index]));
    this.confirmed = applyOps(this.confirmed, this.opsHere(edits));
    this.pending = this.pending.filter((own) => !edits.some(({ id }) => this.isOwn(id, own)));
    if (!asForeseen) this.rebase();
  }

  /** Forgets an edit that was rejected, or that the confirmed state holds already. */
  withdraw(id: EditId): void {
    this.pending = this.pending.filter((own) => !this.isOwn(id, own));
    this.rebase();
  }

  private isOwn(id: EditId, own: Edit | undefined): boolean {
    return id.stream === this.stream && id.seq === own?.id.seq;
  }

  private rebase(): void {
    this.shown = applyOps(this.confirmed, this.opsHere(this.pending));
  }

  /** An edit may be for a level that the room has since left. */
  private opsHere(edits: readonly Edit[]): Op[] {
    return edits
      .filter(({ level, design }) => level === this.level && design === this.design)
      .flatMap(({ ops }) => ops);
  }
}
