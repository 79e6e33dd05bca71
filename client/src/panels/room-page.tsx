import type { JSX } from "preact";
import { split } from "../app/memory";
import type { Table } from "../app/table";
import { toasts } from "../app/toasts";
import { TopBar } from "./bar/top-bar";
import { Divider } from "./divider";
import { Farewell, sentence } from "./farewell";
import { LoomPane } from "./loom/loom-pane";
import { Palette } from "./loom/palette";
import { MapPane } from "./map/map-pane";

function Toasts(): JSX.Element {
  return (
    <div class="toasts" role="log">
      {toasts.value.map(({ text, tone }) => (
        <p key={text} class={`toast ${tone}`}>
          {sentence(text)}
        </p>
      ))}
    </div>
  );
}

export function RoomPage({ table }: { table: Table }): JSX.Element {
  const { room } = table;
  const farewell = room.farewell.value;
  if (farewell) return <Farewell reason={farewell} unsaved={room.unsaved.value} />;
  if (!room.welcome.value) {
    return (
      <p class="arriving" role="status">
        Finding the room…
      </p>
    );
  }
  return (
    <div class="room">
      <TopBar table={table} />
      <main>
        {room.mayEdit.value && <Palette table={table} />}
        <div class="panes" style={{ "--split": String(split.value) }}>
          <LoomPane table={table} />
          <Divider />
          <MapPane table={table} />
        </div>
      </main>
      <Toasts />
    </div>
  );
}
