import type { JSX } from "preact";
import { muted } from "../../app/memory";
import type { Table } from "../../app/table";
import { ActionButton } from "../action-button";
import { Brand } from "../brand";
import { Icon } from "../icon";
import { Invite } from "./invite";
import { KeyList } from "./key-list";
import { LevelPicker } from "./level-picker";
import { MakeYourOwn } from "./make-your-own";
import { People } from "./people";
import { RecentRoots } from "./recent-roots";

function SaveState({ table: { room } }: { table: Table }): JSX.Element {
  const state = room.saveState.value;
  const unsaved = room.unsaved.value;
  const words = {
    saved: room.mayEdit.value ? "Saved" : "Watching",
    saving: "Saving…",
    offline: unsaved > 0 ? `Offline, ${unsaved} unsaved` : "Offline",
  };
  const icons = {
    saved: room.mayEdit.value ? "check" : "eye",
    saving: "restart",
    offline: "warning",
  } as const;
  const title = state === "offline" ? "Reconnecting. Keep this page open." : undefined;
  return (
    <p class={`save-state ${state}`} role="status" aria-label="Connection" title={title}>
      <Icon name={icons[state]} />
      <span>{words[state]}</span>
    </p>
  );
}

export function TopBar({ table }: { table: Table }): JSX.Element {
  return (
    <header class="top-bar">
      <Brand />
      <LevelPicker table={table} />
      <h1 class="room-name">{table.room.welcome.value?.name}</h1>
      <SaveState table={table} />
      <People table={table} />
      <ActionButton
        table={table}
        id="mute"
        icon={muted.value ? "silence" : "sound"}
        label={muted.value ? "Unmute" : "Mute"}
      />
      <RecentRoots table={table} />
      <KeyList table={table} />
      <Invite table={table} />
      <MakeYourOwn table={table} />
    </header>
  );
}
