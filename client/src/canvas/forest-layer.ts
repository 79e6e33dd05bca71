import { disc, glow, scatter } from "./ink";
import type { Layer, Pen } from "./surface";

type Random = () => number;

/** Rows of firs, the farthest first: how high they stand and how dark they are. */
const ROWS = [
  { height: 250, ink: "#123238" },
  { height: 185, ink: "#0d272d" },
  { height: 115, ink: "#081b20" },
];
const NEAREST = "#061519";
const MOONLIT = "#112f37";

function traceFir(pen: Pen, x: number, foot: number, height: number, random: Random): void {
  const tiers = 7;
  for (let tier = 1; tier <= tiers; tier++) {
    const [y, half] = [foot - height * (1 - tier / tiers), height * 0.036 * (tier + random())];
    const top = Math.max(foot - height, y - (2.3 * height) / tiers);
    pen.moveTo(x, top);
    pen.quadraticCurveTo(x + half * 0.3, y - height * 0.07, x + half, y + random() * 4);
    pen.quadraticCurveTo(x, y - height * 0.03, x - half, y + random() * 4);
    pen.quadraticCurveTo(x - half * 0.3, y - height * 0.07, x, top);
  }
}

/** A stem that curls by `bend`, with leaves that shrink towards its tip. */
function drawFrond(
  pen: Pen,
  x: number,
  y: number,
  angle: number,
  size: number,
  bend: number,
): void {
  const leaves = 13;
  for (let leaf = 0; leaf < leaves; leaf++) {
    const [heading, length] = [angle + (bend * leaf) / leaves, size * 0.1 * (1.1 - leaf / leaves)];
    x += (Math.cos(heading) * size * (1.3 - (0.7 * leaf) / leaves)) / leaves;
    y += (Math.sin(heading) * size * (1.3 - (0.7 * leaf) / leaves)) / leaves;
    for (const way of [heading - 0.95, heading + 0.95]) {
      const [across, down] = [Math.cos(way) * length, Math.sin(way) * length];
      pen.beginPath();
      pen.ellipse(x + across, y + down, length * 1.1, length * 0.3 + 0.6, way, 0, 2 * Math.PI);
      pen.fill();
    }
  }
}

/** The night behind a view. It is faint, and keeps to the edges, so that work on top stays clear. */
export function forestLayer(seed: number): Layer {
  return {
    mount: "fixed",
    inputs: () => [],
    draw({ pen, visible: { right: width, bottom: height } }) {
      const sky = pen.createLinearGradient(0, 0, 0, height);
      sky.addColorStop(0, "#081822");
      sky.addColorStop(0.55, "#0d262d");
      sky.addColorStop(1, "#17403f");
      pen.fillStyle = sky;
      pen.fillRect(0, 0, width, height);
      glow(pen, width * 0.72, 0, Math.max(width, height) * 0.75, "#1f5563");

      const size = Math.min(1.25, height / 680);
      for (const [row, { height: tallest, ink }] of ROWS.entries()) {
        const random = scatter(seed + row);
        pen.fillStyle = ink;
        for (let x = -20; x < width + 60; x += (30 + random() * 42) * Math.max(size, 0.4)) {
          const edge = Math.abs((2 * x) / width - 1) ** 2;
          pen.beginPath();
          traceFir(
            pen,
            x,
            height + 8,
            tallest * size * (0.4 + 0.3 * random() + 0.5 * edge),
            random,
          );
          pen.fill();
        }
      }

      const random = scatter(seed + ROWS.length);
      for (let frond = 0; frond < 4; frond++) {
        const [lean, length] = [0.1 + frond * 0.3, (95 + random() * 45) * size];
        pen.fillStyle = NEAREST;
        drawFrond(pen, -4, height + 6, lean - Math.PI / 2, length, 0.9);
        drawFrond(pen, width + 4, height + 6, -lean - Math.PI / 2, length, -0.9);
        pen.fillStyle = MOONLIT;
        drawFrond(pen, -14 + frond * 16, -18, 1.2 - frond * 0.36, length, 0.6);
      }
      for (let firefly = 0; firefly < width / 55; firefly++) {
        const [x, y] = [random() * width, height - (12 + random() ** 2 * 210) * size];
        pen.globalAlpha = 0.25 + random() * 0.4;
        glow(pen, x, y, 10, "#c6f08a");
        pen.beginPath();
        disc(pen, x, y, 1.1);
        pen.fillStyle = "#e6ffb8";
        pen.fill();
      }
    },
  };
}
