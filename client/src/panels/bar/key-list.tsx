import type { JSX } from "preact";
import { ACTIONS, type Action, isEnabled } from "../../app/actions";
import { nameOfChord } from "../../app/keys";
import type { Table } from "../../app/table";
import { Icon } from "../icon";
import { Popover } from "../popover";

type Row = readonly [label: string, keys: readonly string[]];

const GROUPS: readonly Action["group"][] = [
  "Loom",
  "Select",
  "Run",
  "View",
  "Share",
  "People",
  "Map",
];

function gestures(): Record<string, Row[]> {
  const mod = nameOfChord("Mod+").replace("+", "");
  return {
    Mouse: [
      ["Pan", ["Right drag", "Space drag"]],
      ["Zoom", ["Wheel", "Pinch"]],
      ["Select with a box", ["Drag"]],
      ["Add to the selection", ["Shift click"]],
      ["Drag a copy", ["Alt drag"]],
      ["Cut threads", [`${mod} drag`]],
      ["Add a rune, or open one", ["Double click"]],
      ["Open the menu", ["Right click"]],
    ],
    Touch: [
      ["Pan and zoom", ["Drag", "Pinch"]],
      ["Add a rune, or open one", ["Double tap"]],
      ["Open the menu", ["Hold"]],
    ],
  };
}

/** Actions with one `row` stand together, and the keys that they all hold are written once. */
function rowsOf(actions: readonly Action[]): Row[] {
  const rows = new Map<string, string>();
  for (const { row, label, keys } of actions) {
    const [key = "", title] = [keys[0], row ?? label];
    const earlier = row && rows.get(title);
    rows.set(
      title,
      earlier ? `${earlier} ${nameOfChord(key.replace(/^(\w+\+)*/, ""))}` : nameOfChord(key),
    );
  }
  return [...rows].map(([label, keys]) => [label, [keys]]);
}

function Sheet({ table }: { table: Table }): JSX.Element {
  const mayEdit = table.room.mayEdit.value;
  const mayUse = (action: Action): boolean =>
    mayEdit ? action.group !== "Map" || table.map.editor.mayEdit.value : isEnabled(action, table);
  const actions = Object.values(ACTIONS).filter(
    (action) => action.keys.length > 0 && mayUse(action),
  );
  const groups: [string, Row[]][] = [
    ...GROUPS.map((name): [string, Row[]] => [
      name,
      rowsOf(actions.filter(({ group }) => group === name)),
    ]),
    ...(mayEdit ? Object.entries(gestures()) : []),
  ];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll, and holds nothing else to focus
    <div class="key-sheet" tabIndex={0}>
      <div class="columns">
        {groups
          .filter(([, rows]) => rows.length > 0)
          .map(([name, rows]) => (
            <div key={name}>
              <h2>{name}</h2>
              <dl>
                {rows.map(([label, keys]) => (
                  <div key={label}>
                    <dt>{label}</dt>
                    <dd>
                      {keys.map((key) => (
                        <kbd key={key}>{key}</kbd>
                      ))}
                    </dd>
                  </div>
                ))}
              </dl>
            </div>
          ))}
      </div>
    </div>
  );
}

export function KeyList({ table }: { table: Table }): JSX.Element {
  return (
    <Popover table={table} name="keys" label="Keys" class="tool" face={<Icon name="keys" />}>
      <Sheet table={table} />
    </Popover>
  );
}
