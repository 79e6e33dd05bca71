import type { JSX } from "preact";
import { parFigures, type Stop } from "../model/campaign";
import { counted } from "../model/wording";
import { Icon } from "./icon";

function Honours({ stop: { level, standing } }: { stop: Stop }): JSX.Element | null {
  if (!standing?.won) return null;
  const figures = parFigures(level.par, standing);
  const par = figures.map(({ what, par }) => counted(par, what)).join(", ");
  return (
    <span class={`honours ${standing.gold ? "gold" : ""}`}>
      {figures.length > 0 && figures.every(({ isMet }) => isMet) && (
        <span title={`Par: ${par}`}>Par</span>
      )}
      <span role="img" aria-label={standing.gold ? "Gold star" : "Won"}>
        <Icon name={standing.gold ? "star" : "check"} />
      </span>
    </span>
  );
}

export function LevelLabel({ stop }: { stop: Stop }): JSX.Element {
  const { level, number, lockedBy } = stop;
  return (
    <>
      <span class="badge">{level.sandbox ? "∞" : (number ?? "•")}</span>
      <strong>
        {level.name}
        {lockedBy ? <Icon name="lock" /> : <Honours stop={stop} />}
      </strong>
      <small>{lockedBy ? `Win ${lockedBy.name} to open it.` : level.goal}</small>
    </>
  );
}
