import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Content } from "../../canvas/media";
import { tagChoices } from "../../model/tags";
import { clamp } from "../../model/vec";
import type { Name, Setting, Value } from "../../protocol/generated";
import { Icon, type IconName } from "../icon";

interface NumberProps {
  label: string;
  value: Value | undefined;
  min: number;
  max: number;
  set: (value: number) => void;
}

/** Left to the browser while it is typed in, so that a friend's edit can't wipe half a number. */
function NumberInput({ label, value, min, max, set }: NumberProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const typing = useRef(false);
  const shown = typeof value === "number" ? String(value) : "";
  useLayoutEffect(() => {
    if (input.current && !typing.current) input.current.value = shown;
  }, [shown]);
  return (
    <input
      ref={input}
      type="number"
      aria-label={label}
      min={min}
      max={max}
      inputMode="numeric"
      onFocus={({ currentTarget }) => currentTarget.select()}
      onInput={() => {
        typing.current = true;
      }}
      onChange={({ currentTarget }) => {
        const typed = clamp(Math.round(currentTarget.valueAsNumber), min, max);
        typing.current = false;
        currentTarget.value = Number.isNaN(typed) ? shown : String(typed);
        if (!Number.isNaN(typed) && typed !== value) set(typed);
      }}
    />
  );
}

/** Its buttons are for fingers. In the field, the arrow keys do the same. */
function Stepper(props: NumberProps): JSX.Element {
  const { value, min, max, set } = props;
  const button = (by: number, icon: IconName, name: string): JSX.Element => (
    <button
      type="button"
      class="tool"
      aria-label={name}
      tabIndex={-1}
      onClick={() => {
        const next = clamp(typeof value === "number" ? value + by : min, min, max);
        if (next !== value) set(next);
      }}
    >
      <Icon name={icon} />
    </button>
  );
  return (
    <div class="row stepper">
      {button(-1, "minus", "Less")}
      <NumberInput {...props} />
      {button(1, "plus", "More")}
    </div>
  );
}

interface Props {
  setting: Setting;
  value: Value;
  content: Content;
  set: (value: Value) => void;
}

function Choice({ setting, value, set, options }: Props & { options: Name[] }): JSX.Element {
  const chosen = String(value);
  return (
    <select
      aria-label={setting.id}
      value={chosen}
      onChange={(event) => set(event.currentTarget.value)}
    >
      {!options.includes(chosen) && <option disabled>{chosen}</option>}
      {options.map((option) => (
        <option key={option}>{option}</option>
      ))}
    </select>
  );
}

function TagChoice({ setting, value, content, set }: Props): JSX.Element {
  const [chosen, choices] = [
    String(value),
    tagChoices(content.kinds.catalogue, content.sheet.assets),
  ];
  const group = (title: string, isOnLevel: boolean): JSX.Element | null => {
    const own = choices.filter((choice) => choice.isOnLevel === isOnLevel);
    return own.length === 0 ? null : (
      <optgroup label={title}>
        {own.map(({ tag, label }) => (
          <option key={tag} value={tag}>
            {label}
          </option>
        ))}
      </optgroup>
    );
  };
  return (
    <select
      class="tag-choice"
      aria-label={setting.id}
      value={chosen}
      onChange={(event) => set(event.currentTarget.value)}
    >
      {!choices.some(({ tag }) => tag === chosen) && <option disabled>{chosen}</option>}
      {group("On this level", true)}
      {group("Others", false)}
    </select>
  );
}

function Control(props: Props): JSX.Element {
  const { setting, value, content, set } = props;
  const { id, domain } = setting;
  const [first, second] = Array.isArray(value) ? value : [0, 1];
  switch (domain.type) {
    case "flag":
      return (
        <input
          type="checkbox"
          aria-label={id}
          checked={value === true}
          onChange={({ currentTarget }) => set(currentTarget.checked)}
        />
      );
    case "number":
      return <Stepper label={id} value={value} min={domain.min} max={domain.max} set={set} />;
    case "wisp":
      return <Stepper label={id} value={value} min={1} max={content.sheet.max_wisps} set={set} />;
    case "choice":
      return <Choice {...props} options={domain.options} />;
    case "tag":
      return <TagChoice {...props} />;
    case "odds":
      return (
        <>
          <NumberInput
            label={id}
            value={first}
            min={0}
            max={domain.max}
            set={(wins) => set([wins, Math.max(wins, second)])}
          />
          in
          <NumberInput
            label={`${id} out of`}
            value={second}
            min={1}
            max={domain.max}
            set={(of) => set([Math.min(first, of), of])}
          />
        </>
      );
    case "cell":
      return (
        <>
          <NumberInput
            label={`${id} column`}
            value={first}
            min={0}
            max={content.sheet.width - 1}
            set={(column) => set([column, second])}
          />
          <NumberInput
            label={`${id} row`}
            value={second}
            min={0}
            max={content.sheet.height - 1}
            set={(row) => set([first, row])}
          />
        </>
      );
  }
}

/** The editor for one setting, chosen by its domain alone. */
export function SettingField(props: Props): JSX.Element {
  return (
    <div class="field" title={props.setting.help}>
      <span aria-hidden="true">{props.setting.id}</span>
      <div class="row">
        <Control {...props} />
      </div>
    </div>
  );
}
