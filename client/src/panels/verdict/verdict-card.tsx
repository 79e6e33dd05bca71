import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { counted } from "../../model/wording";
import type { Proving, Report } from "../../protocol/generated";
import { ActionButton } from "../action-button";
import { Icon, type IconName } from "../icon";
import { NextLevel } from "../map/next-level";
import { Odds } from "./odds";

interface Look {
  readonly tone: "gold" | "fair" | "risky" | "hopeless" | "unknown";
  readonly icon: IconName;
  readonly title: string;
}

const NOTHING_YET: Look = { tone: "unknown", icon: "star", title: "Will it always win?" };
const OBJECTED: Look = { tone: "risky", icon: "warning", title: "Against the level's rules" };
const INVITATION =
  "Every way that a run can go is tried as you weave. Win them all for the gold star.";

function lookOf({ verdict, gold, stopped }: Report): Look {
  if (gold) return { tone: "gold", icon: "star", title: "Gold star" };
  if (verdict === "certain") return { tone: "fair", icon: "slow", title: "Certain, but no gold" };
  if (verdict === "risky") return { tone: "risky", icon: "warning", title: "Risky" };
  if (verdict === "hopeless") return { tone: "hopeless", icon: "close", title: "Hopeless" };
  if (stopped === "crowded") return { tone: "unknown", icon: "dice", title: "Sampled, not proved" };
  return { tone: "unknown", icon: "question", title: "Not proved" };
}

function Working({ proving, isStale }: { proving: Proving; isStale: boolean }): JSX.Element {
  const { found, explored, solving } = proving;
  const doing = solving ? "solving" : "proving";
  return (
    <>
      <span class="working">
        {isStale && "Stale · "}
        {doing}
        {found > 0 && ` ${counted(found, "state")}`}…
      </span>
      <progress aria-label="Proof" value={found > 0 && !solving ? explored / found : undefined} />
    </>
  );
}

function Deeds({ table, report }: { table: Table; report: Report }): JSX.Element | null {
  const { room, map } = table;
  if (report.gold) return table.ending.value ? null : <NextLevel table={table} class="button" />;
  if (!report.failure) return null;
  return (
    <>
      {report.losses.length > 0 && (
        <ActionButton table={table} id="heat" icon="heat" pressed={map.showsHeat.value} />
      )}
      {room.mayEdit.value && <ActionButton table={table} id="showRoom" icon="people" />}
      <ActionButton table={table} id="showMe" icon="play" label="Show me" class="button">
        Show me
      </ActionButton>
    </>
  );
}

/** Murphy's Law: whether the design always wins. A sandbox has no verdict. */
export function VerdictCard({ table }: { table: Table }): JSX.Element | null {
  const { room } = table;
  const [found, proving] = [room.verdict.report.value, room.verdict.proving.value];
  const isUntied = useComputed(() => room.draft.value.threads.size === 0).value;
  if (!found && !proving) return null;
  // Nobody needs telling that a design they have hardly begun is hopeless.
  const report = isUntied && found?.verdict === "hopeless" ? null : found;
  const objection = table.guide.objection.value;
  const { tone, icon, title } = objection ? OBJECTED : report ? lookOf(report) : NOTHING_YET;
  return (
    <section class={`verdict ${tone}`} aria-label="Verdict" aria-busy={!!proving}>
      <span class="emblem" key={tone}>
        <Icon name={icon} />
      </span>
      <header>
        <p class="law">
          Murphy's Law
          {proving && <Working proving={proving} isStale={!!report} />}
        </p>
        <h2>{title}</h2>
      </header>
      <div class="deeds">{report && <Deeds table={table} report={report} />}</div>
      <p class="summary" aria-live="polite">
        {objection && "It earns no win or star. "}
        {report?.summary ?? INVITATION}
      </p>
      <Odds report={report} limit={table.content.value?.sheet.limit ?? null} />
    </section>
  );
}
