import type { JSX } from "preact";
import { forkRoom } from "../../app/address";
import type { Table } from "../../app/table";
import { toast } from "../../app/toasts";
import { messageOf } from "../../model/wording";
import type { Welcome } from "../../protocol/generated";
import { ActionButton } from "../action-button";
import { Confirming } from "../confirming";
import { Icon } from "../icon";
import { Popover } from "../popover";
import { Mute } from "./mute";

const MAX_NAME = 48;

interface Props {
  table: Table;
  welcome: Welcome;
}

function Settings({ table: { room }, welcome: { name, listed } }: Props): JSX.Element {
  return (
    <>
      <label class="field">
        <span>Room name</span>
        <input
          key={name}
          defaultValue={name}
          maxLength={MAX_NAME}
          onChange={({ currentTarget: input }) => {
            input.value = input.value.trim() || name;
            if (input.value !== name) room.request({ type: "rename-room", name: input.value });
          }}
        />
      </label>
      <div>
        <label class="row">
          <input
            type="checkbox"
            checked={listed}
            aria-describedby="listing-help"
            onClick={(event) => {
              // The tick follows the server's word.
              event.preventDefault();
              room.request({ type: "list-room", listed: !listed });
            }}
          />
          List it in the lobby
        </label>
        <small id="listing-help">Whoever visits this server can then watch and fork it.</small>
      </div>
    </>
  );
}

export function RoomMenu({ table }: { table: Table }): JSX.Element | null {
  const welcome = table.room.welcome.value;
  if (!welcome) return null;
  const isHost = welcome.role === "host";
  const fork = (): Promise<void> =>
    forkRoom(welcome).catch((error) => toast(messageOf(error), "trouble"));
  const face = (
    <>
      <Icon name="menu" />
      <bdi>{welcome.name}</bdi>
    </>
  );
  return (
    <Popover table={table} name="room" label="Room" class="room-name" face={face}>
      {isHost ? (
        <Settings table={table} welcome={welcome} />
      ) : (
        <h2>
          <bdi>{welcome.name}</bdi>
        </h2>
      )}
      <div class="row cramped">
        {table.room.mayEdit.value && (
          <ActionButton table={table} id="history" icon="history" class="button">
            Version history
          </ActionButton>
        )}
        <Mute table={table} />
      </div>
      <div class="forking">
        <button type="button" class="button" disabled={table.room.unsaved.value > 0} onClick={fork}>
          <Icon name="fork" />
          Fork this room
        </button>
        <small>Makes a room of your own, with a copy of every saved design in this one.</small>
      </div>
      {isHost && (
        <Confirming
          label="Let removed people back in"
          warning="Everyone you have removed can come in again, by a link that works."
          verb="Let them in"
          confirm={() => table.room.request({ type: "readmit" })}
        />
      )}
      {isHost && (
        <Confirming
          label="Delete this room"
          warning="Its designs and history go too, for everyone."
          verb="Delete for good"
          confirm={() => table.room.request({ type: "delete-room" })}
        />
      )}
    </Popover>
  );
}
