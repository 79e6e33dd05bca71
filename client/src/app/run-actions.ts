import type { RuneId } from "../protocol/generated";
import type { Action } from "./actions";
import { mayAsk } from "./rights";
import type { Table } from "./table";

const SPEEDS = [1, 2, 4, 8, 15, 30, 100, 300, 1_000, 3_000, 10_000];

/** What one watches alone takes the run's keys. */
const showing = ({ room }: Table) => room.stage.showing.value;
const steersTheRoom = (table: Table): boolean => mayAsk(table) && !showing(table);
/** A spectator moves only their own view, and needs no server for what their page has. */
const mayMove = (table: Table): boolean =>
  mayAsk(table) || !!showing(table) || !table.room.mayEdit.value;
const hasFailure = ({ room }: Table): boolean => room.online.value && !!room.verdict.failure.value;
const selected = ({ loom }: Table): RuneId[] => loom.editor.chosenStones.value.map(({ id }) => id);

/** Between two repeated runs it is still playing, though the one on show has ended. */
export function isPlaying({ room, ending }: Table): boolean {
  const run = room.run.value;
  return (
    room.stage.showing.value?.playing.value ?? (!!run?.playing && (run.repeating || !ending.value))
  );
}

/** Clears them if all have one, and otherwise sets them. */
export function toggleBreakpoints({ room }: Table, runes: RuneId[]): void {
  const on = !runes.every((id) => room.breakpoints.value.has(id));
  room.request({ type: "breakpoints", runes, on });
}

/** Presses that follow within this long go on from the last one, which may not be answered yet. */
const SPREE_MS = 1_000;
const askedSpeeds = new WeakMap<Table, { speed: number; time: number }>();

function speedAskedFor(table: Table): number {
  const [asked, speed] = [askedSpeeds.get(table), table.room.run.value?.speed ?? 0];
  return asked && performance.now() - asked.time < SPREE_MS ? asked.speed : speed;
}

function nextSpeed(now: number, faster: boolean): number | undefined {
  return faster ? SPEEDS.find((speed) => speed > now) : SPEEDS.findLast((speed) => speed < now);
}

function changeSpeed(label: string, key: string, faster: boolean): Action {
  return {
    label,
    group: "Run",
    keys: [key],
    enabled: (table) =>
      steersTheRoom(table) &&
      [table.room.run.value?.speed ?? 0, speedAskedFor(table)].some((now) =>
        nextSpeed(now, faster),
      ),
    run(table) {
      const speed = nextSpeed(speedAskedFor(table), faster);
      if (!speed) return;
      askedSpeeds.set(table, { speed, time: performance.now() });
      table.room.request({ type: "speed", speed });
    },
  };
}

function stepBy(table: Table, by: 1 | -1): void {
  const { room } = table;
  if (steersTheRoom(table)) room.request({ type: by > 0 ? "step" : "step-back" });
  else room.timeline.seek((showing(table)?.wanted.value ?? table.step.value) + by);
}

export const RUN_ACTIONS = {
  play: {
    label: "Play or pause",
    group: "Run",
    keys: [" "],
    enabled: mayMove,
    run(table) {
      const [{ room }, shown] = [table, showing(table)];
      if (shown?.playing.value) shown.pause();
      else if (shown) shown.play();
      else if (room.mayEdit.value) room.request({ type: isPlaying(table) ? "pause" : "play" });
      else room.timeline.holdOn();
    },
  },
  step: {
    label: "Take one step",
    group: "Run",
    keys: ["."],
    repeats: true,
    enabled: (table) =>
      steersTheRoom(table)
        ? !table.ending.value
        : mayMove(table) && !table.room.timeline.isAtLast.value,
    run: (table) => stepBy(table, 1),
  },
  stepBack: {
    label: "Step back",
    group: "Run",
    keys: [","],
    repeats: true,
    enabled: (table) => mayMove(table) && !table.room.timeline.isAtFirst.value,
    run: (table) => stepBy(table, -1),
  },
  toStart: {
    label: "Go to the timeline's start",
    group: "Run",
    keys: ["Home"],
    enabled: mayMove,
    run: ({ room: { timeline } }) => timeline.seek(timeline.stretch.value.first),
  },
  toEnd: {
    label: "Go to the timeline's end, or back to live",
    group: "Run",
    keys: ["End"],
    enabled: mayMove,
    run(table) {
      const { timeline, stage, mayEdit } = table.room;
      if (timeline.isInThePast.value) stage.endShowing();
      else if (mayEdit.value || showing(table)) timeline.seek(timeline.stretch.value.last);
    },
  },
  restart: {
    label: "Restart with the same seed",
    group: "Run",
    keys: ["r"],
    enabled: (table) => !!showing(table) || mayAsk(table),
    run(table) {
      const [{ room }, shown] = [table, showing(table)];
      if (shown) shown.seek(shown.stretch.first);
      else room.request({ type: "restart", seed: room.run.value?.seed ?? 0 });
    },
  },
  reseed: {
    label: "Restart with a new seed",
    group: "Run",
    keys: ["Shift+R"],
    enabled: steersTheRoom,
    run: ({ room }) => room.request({ type: "restart" }),
  },
  repeat: {
    label: "Repeat with fresh seeds",
    group: "Run",
    keys: ["Shift+L"],
    enabled: (table) => steersTheRoom(table) && !table.content.value?.sheet.sandbox,
    run: ({ room }) => room.request({ type: "repeat", on: !room.run.value?.repeating }),
  },
  slower: changeSpeed("Slower", "[", false),
  faster: changeSpeed("Faster", "]", true),
  breakpoint: {
    label: "Pause when this rune lights",
    group: "Run",
    keys: ["k"],
    enabled: (table) => mayAsk(table) && selected(table).length > 0,
    run: (table) => toggleBreakpoints(table, selected(table)),
  },
  clearBreakpoints: {
    label: "Clear all breakpoints",
    group: "Run",
    keys: ["Mod+k"],
    enabled: (table) => mayAsk(table) && table.room.breakpoints.value.size > 0,
    run: (table) => toggleBreakpoints(table, [...table.room.breakpoints.value]),
  },
  chart: {
    label: "Chart this rune in the timing diagram",
    group: "Run",
    keys: ["j"],
    enabled: (table) => selected(table).length > 0,
    run: (table) => table.chart.toggle(selected(table)),
  },
  diagram: {
    label: "Show the timing diagram",
    group: "View",
    keys: ["Shift+J"],
    run({ chart, company: { panes } }) {
      chart.isOpen.value = !chart.isOpen.value;
      // It lies under the loom, which a phone may have put away.
      if (chart.isOpen.value && panes.value === "map") panes.value = "both";
    },
  },
  trail: {
    label: "Show the wisp's trail",
    group: "View",
    keys: ["Shift+W"],
    run({ map }) {
      map.showsTrail.value = !map.showsTrail.value;
    },
  },
  showMe: {
    label: "Show me the failing run",
    group: "Run",
    keys: ["s"],
    enabled: hasFailure,
    run: ({ room }) => room.verdict.show(),
  },
  showRoom: {
    label: "Show the room the failing run",
    group: "Run",
    keys: ["a"],
    enabled: (table) => mayAsk(table) && hasFailure(table),
    run({ room }) {
      room.stage.endShowing();
      room.request({ type: "show-failure", everyone: true });
    },
  },
} satisfies Record<string, Action>;
