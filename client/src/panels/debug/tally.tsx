import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { percent } from "../../model/odds";
import { counted } from "../../model/wording";
import { lettingGo } from "./clicks";

/** How the repeated runs have ended so far. */
export function Tally({ table: { room } }: { table: Table }): JSX.Element | null {
  const run = room.run.value;
  if (!run) return null;
  const { won, lost, unfinished, winning_steps: steps, failed_seed: seed } = run.tally;
  const runs = won + lost + unfinished;
  if (runs === 0 && !run.repeating) return null;
  const shares = [
    ["won", won, "won"],
    ["lost", lost, "lost"],
    ["unfinished", unfinished, "given up"],
  ] as const;
  const replay = (): void => {
    room.stage.endShowing();
    room.request({ type: "repeat", on: false });
    room.request({ type: "pause" });
    room.request({ type: "restart", seed: seed ?? 0 });
  };
  const mean = won > 0 ? `A win takes ${(steps / won).toFixed(1)} steps on average.` : undefined;
  return (
    <section class="tally" aria-label="Tally" data-part="tally" title={mean}>
      <div class="shares" aria-hidden="true">
        {shares.map(
          ([tone, count]) => count > 0 && <i key={tone} class={tone} style={{ flexGrow: count }} />,
        )}
      </div>
      <p>
        <strong>{runs > 0 ? counted(runs, "run") : "Repeating"}</strong>
        {shares.map(
          ([tone, count, word]) =>
            count > 0 && (
              <span key={tone} class={tone}>
                {` ${count.toLocaleString("en")} ${word} `}
                {tone === "won" && <small>{percent(count / runs)}</small>}
              </span>
            ),
        )}
      </p>
      {seed !== null && room.mayEdit.value && (
        <button
          type="button"
          title="Restart with the seed of the latest run that didn't win"
          onClick={lettingGo(replay)}
        >
          Replay a failure
        </button>
      )}
    </section>
  );
}
