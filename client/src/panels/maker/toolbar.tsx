import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { writeLevel } from "../../app/level-files";
import type { Table } from "../../app/table";
import { ActionButton } from "../action-button";
import { sentence } from "../farewell";
import { PublishButton } from "../gallery/publish";
import { Icon } from "../icon";

/** How long the level is left alone before the server is asked about it, in milliseconds. */
const QUIET = 400;

const TOOLS = [
  ["look", "look", "Look"],
  ["paint", "paint", "Paint"],
  ["fill", "fill", "Fill"],
  ["drop", "drop", "Place"],
  ["select", "box", "Select"],
] as const;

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
      if (isWanted) setFlaw(answer && "problem" in answer ? answer.problem : undefined);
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

export function MakerToolbar({ table }: { table: Table }): JSX.Element | null {
  const { isMaking, mode, maker } = table.map.editor;
  if (!isMaking.value) return null;
  return (
    <section class="map-tools maker-tools" aria-label="Level editor">
      {TOOLS.map(([id, icon, name]) => (
        <ActionButton
          key={id}
          table={table}
          id={id}
          icon={icon}
          label={id === "drop" ? "Place pieces" : undefined}
          pressed={mode.value === id}
        >
          <span>{name}</span>
        </ActionButton>
      ))}
      <ActionButton
        table={table}
        id="levelDetails"
        icon="sliders"
        pressed={maker.showsDetails.value}
      >
        <span>Details</span>
      </ActionButton>
      <PublishButton table={table} />
      <Flaw table={table} />
    </section>
  );
}
