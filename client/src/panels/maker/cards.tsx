import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { writeLevel } from "../../app/level-files";
import type { Table } from "../../app/table";
import { sentence } from "../../model/wording";
import { Icon } from "../icon";
import { BrushCard } from "../map/brush-card";
import { LevelDetails } from "./details";

/** How long the level is left alone before the server is asked about it, in milliseconds. */
const QUIET = 400;

/** What keeps the level from being exported or published. */
function Flaw({ table }: { table: Table }): JSX.Element {
  const { draft } = table.room;
  const paint = useComputed(() => draft.value.paint).value;
  const pieces = useComputed(() => draft.value.pieces).value;
  const [flaw, setFlaw] = useState<string>();
  useEffect(() => {
    let isWanted = true;
    const ask = async (): Promise<void> => {
      // Exporting and publishing ask again, and tell of a failure.
      const answer = await writeLevel(table).catch(() => undefined);
      if (isWanted) setFlaw(answer && "problem" in answer ? answer.problem.message : undefined);
    };
    const timer = setTimeout(ask, QUIET);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [paint, pieces, table.content.value]);
  return (
    <div class="level-flaw" role="status">
      {flaw && (
        <p class="caution">
          <Icon name="warning" />
          {sentence(flaw)}
        </p>
      )}
    </div>
  );
}

/** They lie over the loom, so that all of the map and the verdict stay in view. */
export function MakerCards({ table }: { table: Table }): JSX.Element | null {
  if (!table.map.editor.isMaking.value) return null;
  return (
    <div class="maker-cards">
      <Flaw table={table} />
      <LevelDetails table={table} />
      <BrushCard table={table} />
    </div>
  );
}
