import type { JSX } from "preact";
import { makeRoom } from "../../app/address";
import type { Table } from "../../app/table";
import { toast } from "../../app/toasts";
import { messageOf } from "../../model/wording";
import { Icon } from "../icon";

/** Leads from the lobby's sandbox, which nobody can edit, to a room on the same level. */
export function MakeYourOwn({ table: { room } }: { table: Table }): JSX.Element | null {
  const welcome = room.welcome.value;
  if (!welcome?.showcase) return null;
  const make = (): Promise<void> =>
    makeRoom(welcome.world, room.level.value).catch((error) => toast(messageOf(error), "trouble"));
  return (
    <button type="button" class="button primary make-your-own" onClick={make}>
      Make your own
      <Icon name="onward" />
    </button>
  );
}
