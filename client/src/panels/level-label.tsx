import type { JSX } from "preact";
import type { LevelEntry } from "../protocol/generated";

export function LevelLabel({ level, index }: { level: LevelEntry; index: number }): JSX.Element {
  return (
    <>
      <span class="badge">{level.sandbox ? "∞" : index + 1}</span>
      <strong>{level.name}</strong>
      <small>{level.goal}</small>
    </>
  );
}
