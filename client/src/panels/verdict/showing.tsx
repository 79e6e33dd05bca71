import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { describeFailure } from "../../model/odds";

/** Says that the run on the map is the failing one, and what to see in it. */
export function ShowingNote({ table }: { table: Table }): JSX.Element | null {
  const { room } = table;
  const own = room.stage.showing.value;
  if (own?.course.kind === "past") return null;
  const failure = own ? room.verdict.failure.value : room.run.value?.failure;
  if (!failure) return null;
  const scene = room.stage.scene.value;
  const areSeveral = scene?.content.sheet.placed.filter(([kind]) => kind === "wisp")[1];
  const astray = areSeveral
    ? [...scene.view.actors.values()].flatMap(({ wisp }) => wisp ?? [])
    : [];
  return (
    <p class="showing-note" role="status" aria-label="Failing run">
      <strong>{own ? "Failing run, for you alone." : "Failing run, for everyone."}</strong>{" "}
      {describeFailure(failure, table.step.value, astray)}
    </p>
  );
}
