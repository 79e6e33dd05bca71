import type { JSX } from "preact";
import { percent } from "../../model/odds";
import { counted } from "../../model/wording";
import type { Report } from "../../protocol/generated";

/** The share of runs that each end takes, as proved, or failing that as sampled. */
function sharesOf({ won, lost, endless, sampled }: Report): [string, number][] {
  if (won !== null && lost !== null && endless !== null) {
    return Object.entries({ won, lost, endless });
  }
  if (!sampled?.runs) return [];
  const counts = { won: sampled.won, lost: sampled.lost, unfinished: sampled.unfinished };
  return Object.entries(counts).map(([end, count]) => [end, count / sampled.runs]);
}

interface Props {
  report: Report | null;
  limit: number | null;
}

export function Odds({ report, limit }: Props): JSX.Element {
  const shares = (report ? sharesOf(report) : []).filter(([, share]) => share > 0);
  const loss = report?.shortest_loss ?? null;
  return (
    <div class="odds">
      <div class="bar" aria-hidden="true">
        {shares.map(([end, share]) => (
          <i key={end} class={end} style={{ flexGrow: share * 1000 }} />
        ))}
      </div>
      <ul>
        {shares.map(([end, share]) => (
          <li key={end} class={end}>
            <b>{percent(share)}</b> {end}
            {report?.won === null && " in samples"}
          </li>
        ))}
        {loss !== null && <li>shortest loss {counted(loss, "step")}</li>}
        {limit !== null && <li class="limit">gold within {counted(limit, "step")}</li>}
      </ul>
    </div>
  );
}
