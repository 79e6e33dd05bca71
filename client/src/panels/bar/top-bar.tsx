import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { ActionButton } from "../action-button";
import { Brand } from "../brand";
import { ChatPanel } from "../people/chat";
import { Invite } from "./invite";
import { KeyList } from "./key-list";
import { LevelPicker } from "./level-picker";
import { MakeYourOwn } from "./make-your-own";
import { Mute } from "./mute";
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
      {table.room.mayEdit.value && (
        <span class="roomy">
          <ActionButton table={table} id="history" icon="history" />
        </span>
      )}
      <People table={table} />
      {table.room.mayEdit.value && (
        <ActionButton
          table={table}
          id="point"
          icon="point"
          pressed={table.company.isPointing.value}
        />
      )}
      {!table.room.welcome.value?.showcase && <ChatPanel table={table} />}
      <span class="roomy">
        <Mute table={table} />
      </span>
      <RecentRoots table={table} />
      <KeyList table={table} />
      <Invite table={table} />
      <MakeYourOwn table={table} />
    </header>
  );
}
