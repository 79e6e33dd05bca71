import { Panning } from "../../canvas/panning";
import { type Pointer, type State, strayed } from "../../canvas/tool";
import { distance } from "../../model/vec";
import { askOfStone, askRune, askSplice, askWords, hasSettings } from "../asking";
import type { Editor } from "../editor";
import { endOf, type Hit, opposite } from "../hit";
import type { Port, Side, Strand } from "../layout";
import { Boxing } from "./boxing";
import { Cutting } from "./cutting";
import { Dragging } from "./dragging";
import { Threading } from "./threading";

/** The main button is down, and has not moved yet. It may become a click or any kind of drag. */
export class Pressing implements State {
  private readonly wasChosen: boolean;

  constructor(
    private readonly editor: Editor,
    private readonly hit: Hit | undefined,
    private readonly start: Pointer,
  ) {
    this.wasChosen = !!hit && editor.isChosen(hit);
  }

  private get adds(): boolean {
    return this.start.shift || this.start.mod;
  }

  enter(): void {
    const { editor, hit } = this;
    if (this.wasChosen || (hit?.type !== "stone" && hit?.type !== "note")) return;
    if (this.adds) editor.toggle(hit);
    else editor.selectOnly(hit);
  }

  move(pointer: Pointer): State | undefined {
    const { editor, hit, start } = this;
    if (!strayed(start, pointer)) return undefined;
    if (hit?.type === "port") return this.fromPort(hit.port);
    if (hit?.type === "stone" || hit?.type === "note") return new Dragging(editor, start.world);
    if (start.mod || start.alt) return new Cutting(editor, start.world);
    // A finger that means to pan often lands on a thread.
    if (hit && !start.shift && (!start.touch || this.wasChosen)) {
      const [from, , , to] = hit.strand.curve;
      const isNearInput = distance(to, start.world) <= distance(from, start.world);
      return this.reroute(hit.strand, isNearInput ? "input" : "output");
    }
    if (start.touch && !start.shift) return new Panning(editor.camera, start);
    return new Boxing(editor, start.world, start.shift);
  }

  up(): undefined {
    const { editor, hit, start } = this;
    if (this.adds) {
      const wasAdded = !this.wasChosen && (hit?.type === "stone" || hit?.type === "note");
      if (hit && !wasAdded) editor.toggle(hit);
      if (!hit) editor.mode.value = undefined;
      return;
    }
    editor.selectOnly(hit);
    const stone = editor.onlyStone.value;
    if (hit?.type === "port") {
      if (stone) editor.prompt.value = { type: "link", stone, port: hit.port };
    } else if (hit?.type === "stone" && hit.part === "settings") askOfStone(editor, "settings");
    else if (start.double) this.open();
  }

  private open(): void {
    const { editor, hit } = this;
    if (!hit) askRune(editor);
    else if (hit.type === "strand") askSplice(editor, this.start.world);
    else if (hit.type === "stone" && !hit.part && hasSettings(editor))
      askOfStone(editor, "settings");
    else askWords(editor);
  }

  /** The end of a selected thread is a handle. Any other port starts a new thread. */
  private fromPort(port: Port): State | undefined {
    const { editor } = this;
    const strand = editor.chosenStrands.value.find((it) => {
      const end = endOf(editor.settled.value, it, port.side);
      return end?.rune === port.rune && end.name === port.name;
    });
    return strand ? this.reroute(strand, port.side) : new Threading(editor, port);
  }

  private reroute(strand: Strand, loose: Side): State | undefined {
    const fixed = endOf(this.editor.settled.value, strand, opposite(loose));
    return fixed && new Threading(this.editor, fixed, strand.thread);
  }
}
