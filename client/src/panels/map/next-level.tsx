import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { Icon } from "../icon";

interface Props {
  table: Table;
  class: string;
}

export function NextLevel({ table: { room, nextLevel }, ...props }: Props): JSX.Element | null {
  const next = nextLevel.value;
  if (!next || !room.mayEdit.value) return null;
  return (
    <button
      type="button"
      class={props.class}
      onClick={() => room.request({ type: "visit", level: next.id })}
    >
      Next level
      <Icon name="onward" />
    </button>
  );
}
