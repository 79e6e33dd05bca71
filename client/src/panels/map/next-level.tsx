import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { Icon } from "../icon";

export function NextLevel({ table: { room, nextLevel } }: { table: Table }): JSX.Element | null {
  const next = nextLevel.value;
  if (!next || !room.mayEdit.value) return null;
  return (
    <button
      type="button"
      class="button primary"
      onClick={() => room.request({ type: "visit", level: next.id })}
    >
      Next level
      <Icon name="onward" />
    </button>
  );
}
