import type { JSX } from "preact";
import { muted } from "../../app/memory";
import type { Table } from "../../app/table";
import { ActionButton } from "../action-button";
import { Brand } from "../brand";
import { Invite } from "./invite";
import { KeyList } from "./key-list";
import { LevelPicker } from "./level-picker";
import { MakeYourOwn } from "./make-your-own";
import { People } from "./people";
import { RecentRoots } from "./recent-roots";
import { RoomMenu } from "./room-menu";
import { SaveState } from "./save-state";

export function TopBar({ table }: { table: Table }): JSX.Element {
  return (
    <header class="top-bar">
      <Brand />
      <LevelPicker table={table} />
      <RoomMenu table={table} />
      <SaveState table={table} />
      {table.room.mayEdit.value && <ActionButton table={table} id="history" icon="history" />}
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
