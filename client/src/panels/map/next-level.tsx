import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { Icon } from "../icon";

interface Props {
  table: Table;
  class: string;
}

export function NextLevel({ table, ...props }: Props): JSX.Element | null {
  const { room, nextLevel, guide } = table;
  const next = nextLevel.value;
  if (!next || !room.mayEdit.value || guide.objection.value) return null;
  return (
    <button
      type="button"
      class={props.class}
      data-part="next-level"
      title={next.name}
      onClick={() => room.request({ type: "visit", level: next.id })}
    >
      Next level
      <Icon name="onward" />
    </button>
  );
}
