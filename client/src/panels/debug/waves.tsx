import type { JSX } from "preact";
import type { Stretch } from "../../model/tape";
import { type Level, plateausOf } from "../../model/traces";

export const LANE_HEIGHT = 26;
export const RULER_HEIGHT = 20;
const [HIGH, LOW] = [6, LANE_HEIGHT - 6];
const LETTER_WIDTH = 6.5;

export function written(level: Level): string {
  if (level === undefined) return "–";
  if (typeof level === "boolean") return level ? "lit" : "dark";
  return Array.isArray(level) ? level.join(" ") || "empty" : String(level);
}

interface WaveProps {
  wave: readonly Level[];
  /** Pixels to a step. */
  pitch: number;
  top: number;
}

/** A port is a square wave, high where it is lit. A memory is a band that pinches where it changes. */
export function Wave({ wave, pitch, top }: WaveProps): JSX.Element {
  const paths = { lit: "", dark: "", band: "" };
  const words: JSX.Element[] = [];
  for (const { level, from, to } of plateausOf(wave)) {
    const [left, right] = [from * pitch, to * pitch];
    if (level === true) paths.lit += `M${left} ${LOW}V${HIGH}H${right}V${LOW}`;
    else if (level === false) paths.dark += `M${left} ${LOW}H${right}`;
    else if (level !== undefined) {
      const [bevel, middle, text] = [Math.min(3, pitch / 2), LANE_HEIGHT / 2, written(level)];
      paths.band += `M${left} ${middle}L${left + bevel} ${HIGH - 1}H${right - bevel}L${right} ${middle}`;
      paths.band += `L${right - bevel} ${LOW + 1}H${left + bevel}Z`;
      if (text.length * LETTER_WIDTH > right - left - 3) continue;
      words.push(
        <text key={from} x={(left + right) / 2} y={middle + 4}>
          {text}
        </text>,
      );
    }
  }
  return (
    <g class="wave" transform={`translate(0 ${top})`}>
      {Object.entries(paths).map(
        ([name, path]) => path && <path key={name} class={name} d={path} />,
      )}
      {words}
    </g>
  );
}

interface RulerProps {
  page: Stretch;
  pitch: number;
}

/** The round steps of a page, far enough apart for their numbers. */
export function ticksOf({ page, pitch }: RulerProps): number[] {
  const least = ((page.last.toLocaleString("en").length + 2) * LETTER_WIDTH) / pitch;
  const gap = [1, 2, 5, 10, 20, 50].find((steps) => steps >= least) ?? 100;
  const ticks = [];
  for (let step = Math.ceil(page.first / gap) * gap; step <= page.last; step += gap)
    ticks.push(step);
  return ticks;
}
