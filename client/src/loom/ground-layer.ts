import type { Layer } from "../canvas/surface";
import { GRID } from "./layout";

/** A field of dots, which shows that the loom moves when it is panned. */
export const groundLayer: Layer = {
  mount: "slides",
  inputs: () => [],
  draw({ pen, visible, zoom }) {
    const pitch = GRID * 2 ** Math.ceil(Math.log2(28 / (GRID * zoom)));
    const size = 1.6 / zoom;
    pen.fillStyle = "#8fd8cc1e";
    for (let y = Math.floor(visible.top / pitch) * pitch; y <= visible.bottom; y += pitch) {
      for (let x = Math.floor(visible.left / pitch) * pitch; x <= visible.right; x += pitch) {
        pen.fillRect(x - size / 2, y - size / 2, size, size);
      }
    }
  },
};
