import type { ComponentChildren, JSX } from "preact";
import { ACTIONS, type ActionId, isEnabled } from "../app/actions";
import { keyName } from "../app/keys";
import type { Table } from "../app/table";
import { Icon, type IconName } from "./icon";

interface Props {
  table: Table;
  id: ActionId;
  icon: IconName;
  /** For an action that does one thing or another, the one that it would do now. */
  label?: string;
  class?: string;
  pressed?: boolean;
  children?: ComponentChildren;
}

export function ActionButton({ table, id, icon, children, ...props }: Props): JSX.Element {
  const action = ACTIONS[id];
  const label = props.label ?? action.label;
  return (
    <button
      type="button"
      class={props.class ?? "tool"}
      data-action={id}
      aria-label={label}
      aria-pressed={props.pressed}
      title={`${label} (${keyName(action)})`}
      disabled={!isEnabled(action, table)}
      onClick={({ detail: clicks, currentTarget }) => {
        // After a click, Space should play and pause, not press this button again.
        if (clicks > 0) currentTarget.blur();
        action.run(table);
      }}
    >
      <Icon name={icon} />
      {children}
    </button>
  );
}

export function ZoomButtons({ table }: { table: Table }): JSX.Element {
  return (
    <div class="zoom">
      <ActionButton table={table} id="zoomOut" icon="minus" />
      <ActionButton table={table} id="zoomIn" icon="plus" />
      <ActionButton table={table} id="fit" icon="fit" />
    </div>
  );
}
