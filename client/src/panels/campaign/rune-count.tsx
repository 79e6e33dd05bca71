import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { counted } from "../../model/wording";
import { Icon } from "../icon";

/** How much of the level's cap the design takes, or why the design earns nothing. */
export function RuneCount({
  table: { guide, content, loom },
}: {
  table: Table;
}): JSX.Element | null {
  const [allowance, cap] = [guide.allowance.value, content.value?.sheet.max_runes];
  if (!allowance?.count) return null;
  const { count, barred, objection } = allowance;
  if (!objection)
    return cap ? <p class="rune-count">{`${count} of ${counted(cap, "rune")}`}</p> : null;
  const select = (): void => {
    loom.editor.select(barred);
    loom.editor.reveal();
    loom.host?.focus();
  };
  return (
    <div class="rune-count objected" role="status" aria-label="Objection">
      <Icon name="warning" />
      {objection}
      {barred.length > 0 && (
        <button type="button" class="button" onClick={select}>
          {barred.length > 1 ? "Select them" : "Select it"}
        </button>
      )}
    </div>
  );
}
