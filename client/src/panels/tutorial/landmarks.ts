import type { Table } from "../../app/table";
import type { Camera } from "../../canvas/camera";
import { STONE, type Stone } from "../../loom/layout";
import { centreOf } from "../../model/hex";
import { type Box, boxAround, clamp, distance, grow, type Vec } from "../../model/vec";
import type { Landmark, Lesson, Name, PagePart } from "../../protocol/generated";
import { closePrompt } from "../loom/floating";

const PARTS: Record<PagePart, string> = {
  palette: ".palette",
  loom: ".loom-pane .surface",
  map: ".map-pane .surface",
  goal: ".goal",
  hint: ".hint-card, .help [data-action=hint]",
  verdict: ".verdict",
  "show-me": "[data-action=showMe]",
  play: ".run-controls [data-action=play]",
  step: ".run-controls [data-action=step]",
  restart: ".run-controls [data-action=restart]",
  timeline: ".run-controls .timeline",
  "next-level": "[data-part=next-level]",
  levels: "[data-part=levels]",
  invite: "[data-part=invite]",
};
const MAX_SPARED = 32;
/** In CSS pixels. */
const RADIUS = { port: 11, spot: 34, least: 14 };

/** Where a landmark is on the page. */
export interface Sighting {
  readonly box: Box;
  readonly isRound?: boolean;
  readonly element?: Element;
  /** This is only the way to it, such as the button that shows its pane. */
  readonly isDetour?: boolean;
}

function ofElement(selector: string): Sighting | undefined {
  let element: Element | null;
  try {
    element = document.querySelector(selector);
  } catch {
    // An author's selector may be malformed. Then it matches nothing.
    return undefined;
  }
  if (!element) return undefined;
  const { left, top, right, bottom, width } = element.getBoundingClientRect();
  if (width > 0) return { box: { left, top, right, bottom }, element };
  if (element.closest(".pane-switch")) return undefined;
  const pane = element.closest(".map-pane") ? "first" : "last";
  return detour(ofElement(`.pane-switch button:${pane}-child`));
}

function detour(sighting: Sighting | undefined): Sighting | undefined {
  return sighting && { ...sighting, isDetour: true };
}

/** What is out of view is marked at the edge that it lies beyond. */
function onCanvas(
  part: "loom" | "map",
  spotIn: (view: Box) => Vec,
  radius: number,
): Sighting | undefined {
  const view = ofElement(PARTS[part]);
  if (!view || view.isDetour) return view;
  const [{ left, top, right, bottom }, { x, y }] = [view.box, spotIn(view.box)];
  const middle = { x: clamp(left + x, left, right), y: clamp(top + y, top, bottom) };
  return { box: grow(boxAround([middle]), radius), isRound: true };
}

function inWorld(
  part: "loom" | "map",
  camera: Camera,
  at: Vec,
  radius: number,
): Sighting | undefined {
  return onCanvas(part, () => camera.toScreen(at), Math.max(RADIUS.least, radius * camera.zoom));
}

/** Where the first few runes are on the page, which in a tutorial is all of them. */
export function stoneBoxes({ loom: { editor } }: Table): Box[] {
  const view = ofElement(PARTS.loom);
  if (!view || view.isDetour) return [];
  const [{ left, top }, { camera }] = [view.box, editor];
  return editor.layout.value.resting.stones.slice(0, MAX_SPARED).map((stone) => {
    const { x, y } = camera.toScreen(stone);
    return grow(boxAround([{ x: left + x, y: top + y }]), STONE * 0.66 * camera.zoom);
  });
}

/** Of several, the selected one, or else the one with the fewest threads: the one just laid. */
function stoneOf({ loom: { editor } }: Table, kind: Name): Stone | undefined {
  const { stones, strands } = editor.layout.value;
  const ties = ({ id }: Stone): number =>
    editor.onlyStone.value?.id === id
      ? -1
      : strands.filter(({ thread }) => thread.from === id || thread.to === id).length;
  const alike = [...stones.values()].filter(({ rune }) => rune.kind === kind);
  return alike.length > 1
    ? alike.map((it) => [ties(it), it] as const).sort(([a], [b]) => a - b)[0]?.[1]
    : alike[0];
}

/** A setting is reached by its rune, then by the button that opens the rune's settings. */
function ofSetting(table: Table, kind: Name, setting: Name): Sighting | undefined {
  const { prompt, onlyStone } = table.loom.editor;
  if (prompt.value?.type === "settings" && prompt.value.stone.rune.kind === kind)
    return ofElement(`.rune-settings [aria-label="${CSS.escape(setting)}"]`);
  const isChosen = onlyStone.value?.rune.kind === kind;
  return detour(
    isChosen
      ? ofElement(".loom-pane [data-action=settings]")
      : sight(table, { type: "rune", kind }),
  );
}

export function sight(table: Table, landmark: Landmark): Sighting | undefined {
  const { camera } = table.loom.editor;
  switch (landmark.type) {
    case "part":
      return ofElement(PARTS[landmark.part]);
    case "selector":
      return ofElement(landmark.selector);
    case "palette":
      return (
        ofElement(`.palette [data-rune="${CSS.escape(landmark.kind)}"]`) ??
        detour(ofElement(PARTS.palette))
      );
    case "rune": {
      const stone = stoneOf(table, landmark.kind);
      return stone && inWorld("loom", camera, stone, STONE * 0.66);
    }
    case "port": {
      const ports = stoneOf(table, landmark.kind)?.[landmark.is_output ? "output" : "input"];
      const port = ports?.find(({ name }) => name === landmark.port);
      return port && inWorld("loom", camera, port, RADIUS.port);
    }
    case "setting":
      return ofSetting(table, landmark.kind, landmark.setting);
    case "cell": {
      const width = distance(centreOf([0, 0]), centreOf([1, 0]));
      return inWorld("map", table.map.camera, centreOf(landmark.at), width / 2);
    }
    case "loom": {
      const spot = ({ left, top, right, bottom }: Box): Vec => ({
        x: ((right - left) * landmark.across) / 100,
        y: ((bottom - top) * landmark.down) / 100,
      });
      return onCanvas("loom", spot, RADIUS.spot);
    }
  }
}

/** Uncovers what a lesson begins with. On a phone, runes are laid with the whole screen for the loom. */
export function clearTheWay(table: Table, { point, to }: Lesson): void {
  const [{ editor }, { panes }] = [table.loom, table.company];
  if (point?.type === "palette" && editor.prompt.value?.type === "settings")
    closePrompt(table.loom);
  if (!ofElement(".pane-switch")) return;
  if (to?.type === "loom") panes.value = "loom";
  else if (point && sight(table, point)?.element?.closest(".pane-switch")) {
    panes.value = "both";
    editor.select();
    // Once the loom has been measured at its new size.
    requestAnimationFrame(() => requestAnimationFrame(() => editor.fit()));
  }
}
