import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { sentence } from "../../model/wording";
import { Icon, type IconName } from "../icon";

function whereEditsWait({ room }: Table): string {
  return room.isKept.value
    ? "This browser keeps your edits until they are saved."
    : "This browser can't keep your edits, so leave this page open.";
}

export function SaveState({ table }: { table: Table }): JSX.Element {
  const { room } = table;
  const [state, unsaved, mayEdit] = [room.saveState.value, room.unsaved.value, room.mayEdit.value];
  const count = unsaved > 0 ? `, ${unsaved} unsaved` : "";
  const looks: Record<typeof state, [IconName, string]> = {
    saved: mayEdit ? ["check", "Saved"] : ["eye", "Watching"],
    saving: ["restart", "Saving…"],
    failing: ["warning", `Not saving${count}`],
    offline: ["warning", `Offline${count}`],
  };
  const [icon, words] = looks[state];
  const title = `Reconnecting. ${mayEdit ? whereEditsWait(table) : ""}`;
  return (
    <p
      class={`save-state ${state}`}
      role="status"
      aria-label="Connection"
      title={state === "offline" ? title : undefined}
    >
      <Icon name={icon} />
      <span>{words}</span>
    </p>
  );
}

/** Stays for as long as the server can't save, or keeps turning this page away. */
export function SaveTrouble({ table }: { table: Table }): JSX.Element | null {
  const { online, trouble, dropReason, mayEdit } = table.room;
  const cause = online.value
    ? trouble.value && `Nothing is being saved: ${trouble.value}`
    : dropReason.value && `${sentence(dropReason.value)} Reconnecting`;
  if (!cause) return null;
  return (
    <p class="caution save-trouble" role="alert" aria-label="Saving">
      <Icon name="warning" />
      <span>
        {sentence(cause)} {mayEdit.value && whereEditsWait(table)}
      </span>
    </p>
  );
}
