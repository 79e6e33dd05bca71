import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { ActionButton } from "../action-button";
import { PublishButton } from "../gallery/publish";

const TOOLS = [
  ["look", "look", "Look"],
  ["paint", "paint", "Paint"],
  ["fill", "fill", "Fill"],
  ["drop", "drop", "Place"],
  ["select", "box", "Select"],
] as const;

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
    </section>
  );
}
