import type { JSX } from "preact";
import { ACTIONS } from "../../app/actions";
import { keyName } from "../../app/keys";
import type { Table } from "../../app/table";
import { Icon } from "../icon";
import { Popover } from "../popover";

export function KeyList({ table }: { table: Table }): JSX.Element {
  const map = table.map.editor.mayEdit.value ? ["Map"] : [];
  const groups = table.room.mayEdit.value ? ["Loom", ...map, "Run", "View"] : ["View"];
  return (
    <Popover table={table} name="keys" label="Keys" class="tool" face={<Icon name="keys" />}>
      <div class="key-list">
        {groups.map((group) => (
          <div key={group}>
            <h2>{group}</h2>
            {Object.values(ACTIONS)
              .filter((action) => action.group === group)
              .map((action) => (
                <p key={action.label}>
                  {action.label}
                  <kbd>{keyName(action)}</kbd>
                </p>
              ))}
          </div>
        ))}
      </div>
      <p class="note">Drag to pan, scroll to zoom, and hold Shift to select several runes.</p>
    </Popover>
  );
}
