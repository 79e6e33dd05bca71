import type { Failure } from "../protocol/generated";
import { counted } from "./wording";

/** What can happen, and needn't, is never rounded to never or to always. */
export function percent(share: number): string {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1) return ">99.9%";
  return `${Math.round(share * 1000) / 10}%`;
}

const LIST = new Intl.ListFormat("en");

/** What a failing run shows, as it stands after `step`. `astray` are the wisps to single out. */
export function describeFailure(
  { kind, steps, loop_from: from }: Failure,
  step: number,
  astray: number[] = [],
): string {
  const last = steps.toLocaleString("en");
  if (kind === "lost") return `The wisp is lost in step ${last}.`;
  if (kind === "slow" || from === null) return `It is still going when step ${last} is up.`;
  const start = from === 0 ? "at the start" : `after step ${from.toLocaleString("en")}`;
  if (step < from) return `It will go round in a loop ${start}.`;
  if (step < steps) return `This is one turn of the loop, ${counted(steps - from, "step")}.`;
  const names = LIST.format(astray.map(String));
  const who = ["the run can never end", `wisp ${names} never gets home`][astray.length];
  return `All is as it was ${start}, and ${who ?? `wisps ${names} never get home`}.`;
}
