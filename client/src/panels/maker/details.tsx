import type { JSX } from "preact";
import { levelProblem } from "../../app/level-files";
import type { Table } from "../../app/table";
import type { Content } from "../../canvas/media";
import type { MapEditor } from "../../map/editor";
import type { Maker } from "../../map/maker";
import { MAX_GOAL, MAX_LEVEL_NAME, MAX_SIDE, UNTITLED } from "../../model/made";
import { kindsCutOff } from "../../model/resize";
import type { MechanicKind, Name, Plan, Tile } from "../../protocol/generated";
import { ActionButton } from "../action-button";
import { Icon } from "../icon";
import { MapSettings } from "../map/map-settings";
import { Sprite } from "../map/sprite";
import { Problem } from "../problems";
import { CountField, TextField } from "./fields";

const MAX = { hint: 300, hints: 8, steps: 12_000, runes: 20_000 };

function Numbers({ maker }: { maker: Maker }): JSX.Element {
  const { size, limit, max_runes, par } = maker.plan.value;
  const optional = (set: (value: number | null) => void) => ({ set, unset: () => set(null) });
  const kept = "What falls off the map is kept, and comes back if it grows again.";
  return (
    <div class="numbers">
      <CountField
        label="Columns"
        help={kept}
        value={size[0]}
        most={MAX_SIDE}
        set={(columns) => maker.resize([columns, size[1]])}
      />
      <CountField
        label="Rows"
        help={kept}
        value={size[1]}
        most={MAX_SIDE}
        set={(rows) => maker.resize([size[0], rows])}
      />
      <CountField
        label="Step limit"
        help="Steps allowed for a gold star. Without one, a random walk wins most mazes."
        value={limit}
        most={MAX.steps}
        {...optional((steps) => maker.set("limit", steps))}
      />
      <CountField
        label="Rune cap"
        help="The most runes that a winning design may have."
        value={max_runes}
        most={MAX.runes}
        {...optional((runes) => maker.set("max_runes", runes))}
      />
      <CountField
        label="Par runes"
        value={par.runes}
        most={MAX.runes}
        {...optional((runes) => maker.set("par", { ...par, runes }))}
      />
      <CountField
        label="Par steps"
        value={par.steps}
        most={MAX.steps}
        {...optional((steps) => maker.set("par", { ...par, steps }))}
      />
    </div>
  );
}

function CutOff({ editor, content }: { editor: MapEditor; content: Content }): JSX.Element | null {
  const { catalogue } = content.kinds;
  const kinds = [...catalogue.tiles, ...catalogue.creatures, { id: "wisp", name: "Wisp" }];
  const names = kindsCutOff(editor.room.draft.value, catalogue).map(
    (kind) => kinds.find(({ id }) => id === kind)?.name ?? kind,
  );
  if (names.length === 0) return null;
  return (
    <p class="caution" role="status">
      <Icon name="warning" />
      Off the map at this size: {names.join(", ")}. Grow the map to bring that back.
    </p>
  );
}

function Allowed({ maker, content }: { maker: Maker; content: Content }): JSX.Element {
  const { runes } = content.kinds.catalogue;
  const { allow } = maker.plan.value;
  const allowed = allow ?? runes.map(({ id }) => id);
  const toggle = (kind: Name): void => {
    const next = allowed.includes(kind) ? allowed.filter((it) => it !== kind) : [...allowed, kind];
    // In the server's order, or an undo would not know the list for its own.
    maker.set("allow", runes.every(({ id }) => next.includes(id)) ? null : next.sort());
  };
  return (
    <fieldset class="field allowed" aria-label="Runes allowed">
      <div class="row">
        <span>Runes allowed: {allow ? allow.length : "all"}</span>
        <button type="button" class="button" onClick={() => maker.set("allow", allow ? null : [])}>
          {allow ? "Allow all" : "Allow none"}
        </button>
      </div>
      <div class="swatches">
        {runes.map(({ id, name, icon }) => (
          <button
            key={id}
            type="button"
            title={name}
            aria-label={name}
            aria-pressed={allowed.includes(id)}
            onClick={() => toggle(id)}
          >
            <Sprite content={content} path={icon} />
          </button>
        ))}
      </div>
    </fieldset>
  );
}

/** There is always a field for one more, and emptying one takes it out. */
function Hints({ maker }: { maker: Maker }): JSX.Element {
  const { hints } = maker.plan.value;
  const fields = [...hints, ""].slice(0, MAX.hints);
  return (
    <>
      {fields.map((hint, index) => (
        <TextField
          key={`${index} ${hint}`}
          label={`Hint ${index + 1}`}
          value={hint}
          most={MAX.hint}
          rows={1}
          set={(text) => maker.set("hints", fields.with(index, text).filter(Boolean))}
        />
      ))}
    </>
  );
}

interface SwitchProps {
  label: string;
  help: string;
  isOn: boolean;
  set: (isOn: boolean) => void;
}

function Switch({ label, help, isOn, set }: SwitchProps): JSX.Element {
  return (
    <label class="row switch">
      <input type="checkbox" checked={isOn} onChange={() => set(!isOn)} />
      <span>
        {label} <small>{help}</small>
      </span>
    </label>
  );
}

function Mechanic({ editor, kind }: { editor: MapEditor; kind: MechanicKind }): JSX.Element {
  const { maker } = editor;
  const { mechanics } = maker.plan.value;
  const usual = kind.optional ? null : {};
  const settings = Object.hasOwn(mechanics, kind.id) ? mechanics[kind.id] : usual;
  const set = (to: Tile["settings"] | null): void => {
    const { [kind.id]: _, ...others }: Plan["mechanics"] = mechanics;
    const isUsual = to ? !kind.optional && Object.keys(to).length === 0 : kind.optional;
    maker.set("mechanics", isUsual ? others : { ...others, [kind.id]: to });
  };
  return (
    <>
      <Switch
        label={kind.name}
        help={kind.help}
        isOn={!!settings}
        set={(on) => set(on ? {} : null)}
      />
      {settings && (
        <MapSettings editor={editor} declared={kind.settings} settings={settings} change={set} />
      )}
    </>
  );
}

export function LevelDetails({ table }: { table: Table }): JSX.Element | null {
  const { editor } = table.map;
  const [{ maker }, content] = [editor, table.content.value];
  if (!maker.showsDetails.value || !content) return null;
  const { name, goal, sandbox, murphy } = maker.plan.value;
  return (
    <section class="level-details" aria-label="Level details">
      <header class="row">
        <h2>Level</h2>
        <ActionButton table={table} id="importLevel" icon="upload" class="button">
          Import
        </ActionButton>
        <ActionButton table={table} id="exportLevel" icon="download" class="button">
          Export
        </ActionButton>
        <ActionButton table={table} id="levelDetails" icon="close" label="Close the details" />
      </header>
      {levelProblem.value && (
        <div class="problems error" role="alert">
          <ul>
            <Problem problem={levelProblem.value} />
          </ul>
        </div>
      )}
      <TextField
        label="Name"
        value={name}
        most={MAX_LEVEL_NAME}
        placeholder={UNTITLED}
        set={(text) => maker.set("name", text)}
      />
      <TextField
        label="Goal"
        value={goal}
        most={MAX_GOAL}
        rows={2}
        placeholder="What to do, in a sentence or two"
        set={(text) => maker.set("goal", text)}
      />
      <Numbers maker={maker} />
      <CutOff editor={editor} content={content} />
      <Allowed maker={maker} content={content} />
      <Hints maker={maker} />
      <details>
        <summary>Mechanics</summary>
        {content.kinds.catalogue.mechanics.map((kind) => (
          <Mechanic key={kind.id} editor={editor} kind={kind} />
        ))}
        <Switch
          label="Murphy's Law"
          help="Without it, designs are judged by sampled runs."
          isOn={murphy}
          set={(isOn) => maker.set("murphy", isOn)}
        />
        <Switch
          label="Sandbox"
          help="It never ends, and has no verdict."
          isOn={sandbox}
          set={(isOn) => maker.set("sandbox", isOn)}
        />
      </details>
    </section>
  );
}
