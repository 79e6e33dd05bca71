import type { JSX } from "preact";
import icon from "../../app/icon.svg";
import type { Table } from "../../app/table";
import { Icon } from "../icon";
import { Mute } from "./mute";
import { SaveState } from "./save-state";

/** In another site's frame. No other page may be framed, so all else is in a tab of its own. */
export function EmbedBar({ table }: { table: Table }): JSX.Element {
  const { editors, spectators } = table.room.people.value;
  return (
    <header class="top-bar">
      <img src={icon} alt="Runeloom" width={24} height={24} />
      <h1>
        {table.content.value?.sheet.name}
        <small>
          <span class="room-title">
            <bdi>{table.room.welcome.value?.name}</bdi> ·{" "}
          </span>
          {editors.length} weaving · {spectators} watching
        </small>
      </h1>
      {!table.room.online.value && <SaveState table={table} />}
      <Mute table={table} />
      <a
        class="button accent"
        href={location.href}
        target="_blank"
        rel="noopener"
        aria-label="Open in a tab"
      >
        <Icon name="outward" />
        <span>Open</span>
      </a>
    </header>
  );
}
