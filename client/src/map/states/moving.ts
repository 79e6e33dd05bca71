import type { Pointer, State } from "../../canvas/tool";
import { cellAt, cellKey } from "../../model/hex";
import type { Cell, PlacementId } from "../../protocol/generated";
import type { MapEditor } from "../editor";

/** A press on a piece. A drag moves that cell of it, and a second click goes to the one beneath. */
export class Moving implements State {
  readonly cursor = "grabbing";
  private readonly next: PlacementId | undefined;

  constructor(
    private readonly editor: MapEditor,
    private readonly from: Cell,
  ) {
    const { maker } = editor;
    const there = maker.piecesAt(from);
    const index = there.indexOf(maker.chosenId.value ?? "");
    this.next = there[(index + 1) % there.length];
    if (index < 0) maker.choose(this.next);
  }

  move({ world }: Pointer): undefined {
    const { maker, content, hover } = this.editor;
    const [from, to] = [this.from, cellAt(world)];
    if (!content.value?.terrain.holds(to)) return;
    if (cellKey(to) === cellKey(maker.carry.value?.to ?? from)) return;
    maker.carry.value = { from, to };
    hover.value = to;
  }

  up(): undefined {
    const { maker } = this.editor;
    if (maker.carry.value) maker.move(maker.carry.value);
    else maker.choose(this.next);
  }

  leave(): void {
    this.editor.maker.carry.value = undefined;
  }
}
