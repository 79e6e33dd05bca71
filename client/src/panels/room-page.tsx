import type { JSX } from "preact";
import { isFramed } from "../app/address";
import { split } from "../app/split";
import type { Table } from "../app/table";
import { sentence } from "../model/wording";
import { AccountDialog } from "./account/account-dialog";
import { EmbedBar } from "./bar/embed-bar";
import { SaveTrouble } from "./bar/save-state";
import { TopBar } from "./bar/top-bar";
import { Divider } from "./divider";
import { Farewell } from "./farewell";
import { BoardsDialog } from "./gallery/in-room";
import { PublishDialog } from "./gallery/publish";
import { HistoryDialog } from "./history/history-dialog";
import { LoomPane } from "./loom/loom-pane";
import { Palette } from "./loom/palette";
import { MakerCards } from "./maker/cards";
import { MapPane } from "./map/map-pane";
import { Bubbles } from "./people/bubbles";
import { CompanyNote } from "./people/company-note";
import { PaneSwitch } from "./people/pane-switch";
import { Toasts } from "./toasts";
import { Tutorial } from "./tutorial/tutorial";

export function RoomPage({ table }: { table: Table }): JSX.Element {
  const { room } = table;
  const farewell = room.farewell.value;
  if (farewell)
    return (
      <Farewell
        reason={farewell}
        unsaved={room.unsaved.value}
        isKept={room.isKept.value}
        isFinal={room.isDeleted.value}
      />
    );
  if (!room.welcome.value) {
    return (
      <p class="arriving" role="status">
        {room.dropReason.value
          ? `${sentence(room.dropReason.value)} Trying again…`
          : "Finding the room…"}
      </p>
    );
  }
  return (
    <div
      class={`room ${room.mayEdit.value ? "" : "watching"} ${isFramed ? "framed" : ""}`}
      data-panes={table.company.panes.value}
      data-pointing={table.company.isPointing.value}
    >
      {isFramed ? <EmbedBar table={table} /> : <TopBar table={table} />}
      <SaveTrouble table={table} />
      <main>
        {room.mayEdit.value && <Palette table={table} />}
        <div class="panes" style={{ "--split": String(split.value.share.value) }}>
          <LoomPane table={table} />
          <Divider />
          <MapPane table={table} />
          <MakerCards table={table} />
          <CompanyNote table={table} />
          {!isFramed && <Bubbles table={table} />}
        </div>
      </main>
      <PaneSwitch table={table} />
      <Tutorial table={table} />
      {table.dialog.value === "history" && <HistoryDialog table={table} />}
      {table.dialog.value === "account" && (
        <AccountDialog
          closed={() => {
            table.dialog.value = undefined;
          }}
        />
      )}
      {table.dialog.value === "publish" && <PublishDialog table={table} />}
      {table.dialog.value === "boards" && <BoardsDialog table={table} />}
      {!table.dialog.value && <Toasts />}
    </div>
  );
}
