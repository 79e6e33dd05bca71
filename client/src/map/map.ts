import { effect, type ReadonlySignal, signal, untracked } from "@preact/signals-core";
import { Camera } from "../canvas/camera";
import { forestLayer } from "../canvas/forest-layer";
import { bindInput } from "../canvas/input";
import type { Room } from "../canvas/room";
import { matching, prefersStillness } from "../canvas/screen";
import { type Layer, mountLayers } from "../canvas/surface";
import { Tool } from "../canvas/tool";
import { centreOf, mapBounds } from "../model/hex";
import { boxAround, contains } from "../model/vec";
import { actorLayer } from "./actor-layer";
import { MapEditor } from "./editor";
import { EffectLayer } from "./effect-layer";
import { follow } from "./follow";
import { heatLayer } from "./heat-layer";
import { Motion } from "./motion";
import { overlayLayer } from "./overlay-layer";
import { pieceLayer } from "./piece-layer";
import { presenceLayer } from "./presence-layer";
import { sightLayer } from "./sight-layer";
import { Looking } from "./states/looking";
import { terrainLayers } from "./terrain-layer";
import { trailLayer } from "./trail-layer";

/** Near enough to tell creatures apart, and far enough to see several. */
const CLOSE_ZOOM = 0.34;
const isNarrow = matching("(max-width: 760px)");

function unless(isHidden: ReadonlySignal<boolean>, layer: Layer): Layer {
  return {
    ...layer,
    inputs: () => [isHidden.value, ...layer.inputs()],
    draw: (pass) => isHidden.value || layer.draw(pass),
  };
}

/** The map on the screen. */
export class MapView {
  readonly camera = new Camera(0.008, 2);
  readonly motion = new Motion();
  readonly editor: MapEditor;
  readonly tool: Tool;
  /** The number of the wisp that the camera keeps to. */
  readonly following = signal<number | undefined>(undefined);
  readonly showsHeat = signal(true);
  readonly showsTrail = signal(true);
  host: HTMLElement | undefined;

  constructor(private readonly room: Room) {
    this.editor = new MapEditor(room);
    this.tool = new Tool(() => new Looking(this));
    this.camera.pans.listen(() => this.follow(undefined));
  }

  fit(): void {
    const terrain = this.editor.content.value?.terrain;
    this.follow(undefined);
    if (terrain) this.camera.fit(mapBounds(terrain.width, terrain.height), 12, 0.9);
  }

  follow(wisp: number | undefined): void {
    const { camera } = this;
    this.following.value = wisp;
    if (wisp) camera.lookAt(camera.pose.peek(), Math.max(camera.pose.peek().zoom, CLOSE_ZOOM));
  }

  /** Gives up the stroke, the pick, the tool or the inspection: the first of them that there is. */
  letGo(): boolean {
    const { editor, room, tool } = this;
    if (!(tool.state instanceof Looking)) tool.cancel();
    else if (editor.picking.value) editor.picking.value = undefined;
    else if (editor.maker.isAddingCells.value) editor.maker.isAddingCells.value = false;
    else if (editor.maker.chosen.value) editor.maker.choose(undefined);
    else if (editor.mode.value !== "look") editor.use("look");
    else if (room.target.value) room.inspect(undefined);
    else return false;
    return true;
  }

  /** Returns the function that takes it down. */
  mount(host: HTMLElement): () => void {
    const stops = [this.display(host), bindInput(host, this.camera, this.tool)];
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** As `mount`, for a map that is only looked at. */
  display(host: HTMLElement): () => void {
    const { room, camera, editor } = this;
    const { hidesTheRun } = editor.maker;
    const effects = new EffectLayer(room);
    const layers = [
      forestLayer(7),
      ...terrainLayers(room, hidesTheRun),
      heatLayer(room, this.showsHeat),
      trailLayer(room, this.showsTrail),
      sightLayer(room),
      pieceLayer(editor),
      overlayLayer(editor),
      unless(hidesTheRun, actorLayer(room, this.motion)),
      effects,
      presenceLayer(room),
    ];
    let level: string | undefined;
    this.host = host;
    const stops = [
      mountLayers(host, camera, layers),
      room.stage.events.listen((event) => {
        if (event.type !== "bump") effects.show(event);
        else if (!prefersStillness()) this.motion.bump(event.wisp, event.toward, performance.now());
      }),
      follow(room, camera, this.following),
      // The map stays fitted to its pane and its file, until someone steers.
      effect(() => {
        const shown = editor.content.value?.level;
        if (camera.size.value.x === 0) return;
        if (level !== shown) untracked(() => this.arrive());
        else if (!camera.steered) untracked(() => this.fit());
        level = shown;
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** A sandbox that is too large to take in opens on its wisps, or if they have parted, on one. */
  private arrive(): void {
    const { camera } = this;
    this.tool.cancel();
    this.editor.use("look");
    this.editor.maker.showVariant(null);
    this.fit();
    const scene = this.room.stage.scene.value;
    if (!scene?.content.sheet.sandbox || camera.zoom >= CLOSE_ZOOM) return;
    const wisps = [...scene.view.actors.values()].filter(({ wisp }) => wisp);
    const places = wisps.map(({ at }) => centreOf(at));
    if (!places[0]) return;
    const { left, top, right, bottom } = boxAround(places);
    camera.lookAt({ x: (left + right) / 2, y: (top + bottom) / 2 }, CLOSE_ZOOM);
    if (!places.every((place) => contains(camera.visible, place))) camera.lookAt(places[0]);
    // Whoever comes from the lobby to watch, or has a phone's view, would soon see only empty ground.
    if (this.room.welcome.value?.showcase || isNarrow.value)
      this.follow(wisps[0]?.wisp ?? undefined);
  }
}
