import type { Camera } from "../canvas/camera";
import { captionBox } from "../loom/caption";
import { pointAlong } from "../loom/curves";
import { centreOf } from "../model/hex";
import { outputKey } from "../model/run-view";
import type { Vec } from "../model/vec";
import type { Cell } from "../protocol/generated";
import type { Table } from "./table";

function onPage(host: HTMLElement | undefined, camera: Camera, world: Vec): Vec {
  const { left = 0, top = 0 } = host?.getBoundingClientRect() ?? {};
  const { x, y } = camera.toScreen(world);
  return { x: left + x, y: top + y };
}

/**
 * What the canvases show and where, as `runeloom` in the console. Browser tests aim the mouse by
 * it. It only reads.
 */
export function installProbe({ room, loom, map }: Table): void {
  const onLoom = (world: Vec): Vec => onPage(loom.host, loom.editor.camera, world);
  const probe = {
    scene() {
      const { content, view } = room.stage.scene.value ?? {};
      if (!content || !view) return undefined;
      const { step, ending, status } = view;
      const { root, level } = content;
      const [actors, cells] = [[...view.actors.values()], [...view.cells.values()]];
      return { root, level, step, ending, status, actors, cells };
    },
    run: () => room.run.value,
    runes() {
      const view = room.stage.scene.value?.view;
      return Array.from(loom.editor.layout.value.stones.values(), (stone) => ({
        id: stone.id,
        ...stone.rune,
        flaw: view?.flaws.get(stone.id),
        page: onLoom(stone),
        top: stone.y - stone.height / 2,
        bottom: captionBox(stone).bottom,
        inputs: Object.fromEntries(stone.input.map((port) => [port.name, onLoom(port)])),
        outputs: Object.fromEntries(stone.output.map((port) => [port.name, onLoom(port)])),
      }));
    },
    threads: () =>
      loom.editor.layout.value.strands.map(({ thread, curve }) => ({
        ...thread,
        lit: room.stage.scene.value?.view.lit.has(outputKey(thread.from, thread.output)),
        page: onLoom(pointAlong(curve, 0.5)),
      })),
    cell(cell: Cell) {
      const { content, view } = room.stage.scene.value ?? {};
      const tile = view && content?.terrain.tile(cell, room.draft.value.paint, view.cells);
      return { tile, page: onPage(map.host, map.camera, centreOf(cell)) };
    },
  };
  Object.assign(window, { runeloom: probe });
}
