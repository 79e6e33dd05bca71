import { effect, type ReadonlySignal, signal } from "@preact/signals";
import type { Camera } from "../canvas/camera";
import { pointerOf } from "../canvas/input";
import type { Room } from "../canvas/room";
import type { Loom } from "../loom/loom";
import type { MapView } from "../map/map";
import { clamp, type Vec } from "../model/vec";
import type { Hand, PeerId, Point } from "../protocol/generated";

/** A pointer's place on a view, in CSS pixels. */
export interface Aim {
  readonly pane: "loom" | "map";
  readonly screen: Vec;
}

/** Whoever follows a view glides after it, so it need not be told as often as a cursor. */
const VIEWS_GAP = 150;
/** What the wire's integers hold. */
const FARTHEST = 2 ** 31 - 1;

export function pointOf({ x, y }: Vec): Point {
  const whole = (value: number): number => clamp(Math.round(value) || 0, -FARTHEST, FARTHEST);
  return [whole(x), whole(y)];
}

function cornersOf({ visible: { left, top, right, bottom } }: Camera): [Point, Point] {
  return [pointOf({ x: left, y: top }), pointOf({ x: right, y: bottom })];
}

/** Reports this page's pointer, gesture, selection and views to the room. */
export class OwnPresence {
  readonly aim = signal<Aim | undefined>(undefined);

  constructor(
    private readonly room: Room,
    private readonly loom: Loom,
    private readonly map: MapView,
    leader: ReadonlySignal<PeerId | undefined>,
  ) {
    const { presence } = room;
    const track = (event: PointerEvent): void => {
      // A finger that is lifted leaves no cursor behind.
      const hasLeft = event.type === "pointerout" && !event.relatedTarget;
      this.aim.value = hasLeft ? undefined : this.aimOf(event);
    };
    for (const type of ["pointermove", "pointerout"] as const) addEventListener(type, track, true);

    effect(() => {
      if (room.mayEdit.value) presence.report({ hand: this.hand() });
    });
    effect(() => {
      const { runes, notes } = loom.editor;
      if (room.mayEdit.value) presence.choose([...runes.value, ...notes.value]);
    });
    let isDue = false;
    const reportViews = (): void => {
      isDue = false;
      const [own, follows] = [loom.editor.camera, leader.value];
      presence.report({ views: { loom: cornersOf(own), map: cornersOf(map.camera), follows } });
    };
    effect(() => {
      if (!room.mayEdit.value) return;
      if (leader.value === undefined) void [loom.editor.camera.visible, map.camera.visible];
      if (!isDue) setTimeout(reportViews, VIEWS_GAP);
      isDue = true;
    });
  }

  aimOf(event: PointerEvent): Aim | undefined {
    const pane = (["loom", "map"] as const).find((name) => this[name].host === event.target);
    const host = pane && this[pane].host;
    return host && { pane, screen: pointerOf(host, this.cameraOf(pane), event).screen };
  }

  worldOf({ pane, screen }: Aim): Vec {
    return this.cameraOf(pane).toWorld(screen);
  }

  private cameraOf(pane: Aim["pane"]): Camera {
    return (pane === "loom" ? this.loom.editor : this.map).camera;
  }

  private hand(): Hand {
    const { shift, sketch } = this.loom.editor;
    const [aim, by, drawn] = [this.aim.value, shift.value, sketch.value];
    const hand: Hand = aim ? { [aim.pane]: pointOf(this.worldOf(aim)) } : {};
    const [id] = (by?.runes.size ? by.runes : by?.notes) ?? [];
    const draft = id === undefined ? undefined : this.room.draft.value;
    const at = id && (draft?.runes.get(id) ?? draft?.notes.get(id))?.at;
    if (by && id && at) hand.drag = [id, pointOf({ x: at[0] + by.x, y: at[1] + by.y })];
    if (drawn?.type === "thread") {
      const [start, end] = [pointOf(drawn.start), pointOf(drawn.end)];
      hand.thread = drawn.start.side === "output" ? [start, end] : [end, start];
    } else if (drawn?.type === "stone") {
      // The press began on the palette, so its events don't come to the loom.
      hand.loom = pointOf(drawn.at);
      hand.stone = [drawn.kind, hand.loom];
    }
    return hand;
  }
}
