import type { Family } from "../protocol/generated";
import type { Pen } from "./surface";

/** The canvas's colours. `app/styles/base.css` has the page's. */
export const INK = {
  night: "#08171b",
  text: "#e3f1ec",
  faint: "#9bb8b4",
  /** For small print. */
  small: "#c4dad5",
  dark: "#5d8588",
  lit: "#ffd666",
  litCore: "#fff7d6",
  chosen: "#8ff0dc",
  danger: "#ff8a7a",
  /** What players have written. */
  parchment: "#f3e6c4",
} as const;

export const FAMILY_INK: Record<Family, { rim: string; top: string; bottom: string }> = {
  sense: { rim: "#6cc8f0", top: "#42697f", bottom: "#1f3a4b" },
  logic: { rim: "#7fdba0", top: "#436f5c", bottom: "#203e33" },
  memory: { rim: "#c0a2f5", top: "#625a88", bottom: "#332e4f" },
  action: { rim: "#f7a56e", top: "#8b6048", bottom: "#4d3226" },
};

export const FONT = 'system-ui, "Segoe UI", "Noto Sans", sans-serif';

export function disc(pen: Pen, x: number, y: number, radius: number): void {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/** Numbers from 0 to 1 that look random and are the same each time, so that art keeps its shape. */
export function scatter(seed: number): () => number {
  let count = seed * 131;
  return () => Math.abs(Math.sin(++count * 12.9898) * 43758.5453) % 1;
}

/** A soft round light. `colour` is `#rrggbb`. */
export function glow(pen: Pen, x: number, y: number, radius: number, colour: string): void {
  const light = pen.createRadialGradient(x, y, 0, x, y, radius);
  light.addColorStop(0, `${colour}70`);
  light.addColorStop(0.45, `${colour}2a`);
  light.addColorStop(1, `${colour}00`);
  pen.fillStyle = light;
  pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
}

const WISP_INKS = [
  "#ffd666",
  "#7fd4ff",
  "#ff9ed2",
  "#a5f08a",
  "#c4a6ff",
  "#ffab6b",
  "#6ff2dc",
  "#f2f2f2",
];

/** The same on the map, on stones and in panels. Colours repeat, so a number goes with each. */
export function wispInk(wisp: number): string {
  return WISP_INKS[(wisp - 1) % WISP_INKS.length] ?? INK.lit;
}
