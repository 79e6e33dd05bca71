import { computed } from "@preact/signals-core";
import { disc } from "../canvas/ink";
import { Cursors, drawBeacon, drawNameAbove, personInk, vecOf } from "../canvas/people-art";
import type { Layer, Pass } from "../canvas/surface";
import { contains, grow, type Vec } from "../model/vec";
import type { Spot } from "../protocol/generated";
import type { Friend } from "../sync/presence";
import type { Editor } from "./editor";
import { curveBetween, type Layout, STONE, type Stone, stoneOf } from "./layout";
import { frame } from "./selection-layer";
import { outline } from "./stone-art";
import { drawStone } from "./stone-layer";
import { trace } from "./thread-layer";

const GHOST_ALPHA = 0.65;

/** Where a spot is on the loom, if it is there. */
export function loomPlaceOf(spot: Spot, { room }: Editor): Vec | undefined {
  if (spot.type === "cell") return undefined;
  const at = spot.type === "loom" ? spot.at : room.draft.value.runes.get(spot.id)?.at;
  return at && vecOf(at);
}

function ring({ pen }: Pass, stone: Stone): void {
  pen.translate(stone.x, stone.y);
  pen.stroke(outline(stone.kind?.family, stone.height, 6));
  pen.translate(-stone.x, -stone.y);
}

function drawWork(
  pass: Pass,
  { person, hand, chosen = [] }: Friend,
  { stones, notes }: Layout,
  editor: Editor,
): void {
  const { pen, zoom } = pass;
  const [content, reach] = [editor.content.value, grow(pass.visible, 2 * STONE)];
  const ghost = (stone: Stone): void => {
    if (!content || !contains(reach, stone)) return;
    pen.globalAlpha = GHOST_ALPHA;
    drawStone(pass, stone, content);
    pen.globalAlpha = 1;
    ring(pass, stone);
  };
  Object.assign(pen, { strokeStyle: personInk(person), fillStyle: personInk(person) });
  pen.lineWidth = Math.max(2, 1.5 / zoom);

  // The drag is told as a place, not a distance, so the ghosts vanish when its edit lands.
  const held = hand?.drag && (stones.get(hand.drag[0]) ?? notes.get(hand.drag[0]));
  const to = hand?.drag && vecOf(hand.drag[1]);
  const by = held && to ? { x: to.x - held.x, y: to.y - held.y } : { x: 0, y: 0 };
  const own = chosen.flatMap((id) => stones.get(id) ?? []);
  for (const stone of own) {
    if (by.x !== 0 || by.y !== 0) ghost({ ...stone, x: stone.x + by.x, y: stone.y + by.y });
    else if (contains(reach, stone)) ring(pass, stone);
  }
  pen.translate(by.x, by.y);
  for (const { box } of chosen.flatMap((id) => notes.get(id) ?? [])) frame(pen, grow(box, 7));
  pen.translate(-by.x, -by.y);
  if (own[0] && !hand?.loom) {
    drawNameAbove(pass, person, { x: own[0].x, y: own[0].y - own[0].height / 2 - 6 });
  }
  if (hand?.stone) {
    const [kind, at] = hand.stone;
    ghost(stoneOf("", { kind, at, settings: {} }, content?.kinds.runes.get(kind), vecOf(at)));
  }
  if (hand?.thread) {
    const [from, to] = [vecOf(hand.thread[0]), vecOf(hand.thread[1])];
    pen.save();
    pen.beginPath();
    for (const end of [from, to]) disc(pen, end.x, end.y, 4);
    pen.fill();
    pen.beginPath();
    trace(pen, curveBetween(from, to));
    Object.assign(pen, { lineWidth: Math.max(3, 1.5 / zoom), lineCap: "round" });
    pen.setLineDash([2, 7]);
    pen.stroke();
    pen.restore();
  }
}

/** Friends' selections, gestures and cursors, and what is being pointed at. */
export function presenceLayer(editor: Editor): Layer {
  const { presence } = editor.room;
  const cursors = new Cursors();
  const friends = computed(() =>
    presence.friends.value.filter(({ hand, chosen }) => hand?.loom || hand?.drag || chosen?.length),
  );
  const beacons = computed(() => presence.beacons.value.filter(({ spot }) => spot.type !== "cell"));
  // At rest, so that this page's own drag redraws nothing here.
  const { settled } = editor;
  const isEmpty = (): boolean => friends.value.length + beacons.value.length === 0;
  const partsOf = ({ person, hand, chosen }: Friend): unknown[] => [
    ...[person, chosen, hand?.loom],
    ...[hand?.drag, hand?.thread, hand?.stone],
  ];
  return {
    inputs: () =>
      isEmpty()
        ? []
        : [
            settled.value,
            editor.content.value,
            ...friends.value.flatMap(partsOf),
            ...beacons.value,
          ],
    isEmpty,
    draw(pass) {
      for (const friend of friends.value) drawWork(pass, friend, settled.value, editor);
      for (const beacon of beacons.value) {
        const at = loomPlaceOf(beacon.spot, editor);
        if (at) drawBeacon(pass, beacon, at, beacon.spot.type === "rune" ? 0.8 * STONE : 0);
      }
      cursors.draw(
        pass,
        friends.value.flatMap(({ person, hand }) =>
          hand?.loom ? [[person, vecOf(hand.loom)] as const] : [],
        ),
      );
    },
  };
}
