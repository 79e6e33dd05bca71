/** One of Chromium's trace events. Times are in microseconds, and `tdur` is the thread's CPU time. */
interface Slice {
  name: string;
  ph: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
  tdur?: number;
  args?: { data?: { type?: string } };
}

export const CATEGORIES = [
  "devtools.timeline",
  "disabled-by-default-devtools.timeline",
  "v8.execute",
];

/** Every way into script. Garbage collection counts, and so does layout that a script forces. */
const SCRIPT = new Set([
  ...["EventDispatch", "FireAnimationFrame", "TimerFire", "FireIdleCallback"],
  ...["FunctionCall", "RunMicrotasks", "MinorGC", "MajorGC"],
]);

/** In milliseconds. */
export interface Frame {
  script: number;
  scriptCpu: number;
  /** All the main thread's work, with style, layout and painting. */
  busyCpu: number;
  length: number;
  moves: number;
}

function outermost(slices: Slice[]): Slice[] {
  let end = 0;
  return slices.filter(({ ts, dur = 0 }) => {
    if (ts < end) return false;
    end = ts + dur;
    return true;
  });
}

/** The frames of the page that the pointer moved in. One ends when it is handed to the compositor. */
export function framesOf(trace: Buffer): Frame[] {
  const all: Slice[] = JSON.parse(trace.toString()).traceEvents;
  const isMove = ({ name, args }: Slice) =>
    name === "EventDispatch" && args?.data?.type === "pointermove";
  const { pid, tid } = all.find(isMove);
  const slices = all
    .filter((slice) => slice.pid === pid && slice.tid === tid && slice.ph === "X")
    .sort((a, b) => a.ts - b.ts || b.dur - a.dur);
  const ends = slices.filter(({ name }) => name === "Commit").map(({ ts, dur }) => ts + dur);
  const script = outermost(slices.filter(({ name }) => SCRIPT.has(name)));
  const tasks = outermost(slices.filter(({ name }) => name === "RunTask"));
  const moves = slices.filter(isMove);
  return ends.slice(1).map((end, index) => {
    const within = (some: Slice[]) => some.filter(({ ts }) => ts >= ends[index] && ts < end);
    const sum = (some: Slice[], time: "dur" | "tdur") =>
      within(some).reduce((total, slice) => total + (slice[time] ?? slice.dur), 0) / 1000;
    return {
      script: sum(script, "dur"),
      scriptCpu: sum(script, "tdur"),
      busyCpu: sum(tasks, "tdur"),
      length: (end - ends[index]) / 1000,
      moves: within(moves).length,
    };
  });
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}
