import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { dialOf } from "../../loom/caption";
import { set } from "../../loom/commands";
import { extentOf } from "../../loom/hit";
import type { Stone } from "../../loom/layout";
import type { Loom } from "../../loom/loom";
import { nameOf } from "../../loom/words";
import { randomHex } from "../../model/random";
import { describeSetting, settingsInUse, settingValue, straySettings } from "../../model/settings";
import type { Setting, Value } from "../../protocol/generated";
import { Dial } from "./dial";
import { closePrompt, Floating } from "./floating";
import { SettingField } from "./setting-field";

/** A rune's settings, just below it. Each takes effect at once. */
export function SettingsCard({ loom, stone }: { loom: Loom; stone: Stone }): JSX.Element | null {
  const { editor } = loom;
  const { id, rune, kind } = stone;
  const [visit] = useState(() => randomHex(4));
  // A caption grows and shrinks with its words. The card holds still under the hand.
  const [depth] = useState(() => extentOf(stone).bottom - stone.y);
  const content = editor.content.value;
  if (!content) return null;

  const field = (setting: Setting): JSX.Element => {
    const [value, ways] = [settingValue(rune, setting), dialOf(setting.domain)];
    const change = (chosen: Value): void => {
      set(editor, id, setting.id, chosen, `set ${visit} ${setting.id}`);
      editor.say(`Set ${describeSetting(setting, chosen)}.`);
    };
    return ways ? (
      <div key={setting.id} class="field turning" title={setting.help}>
        <span aria-hidden="true">
          {setting.id} <b>{String(value)}</b>
        </span>
        <Dial label={setting.id} ways={ways} value={value} set={change} />
      </div>
    ) : (
      <SettingField
        key={setting.id}
        setting={setting}
        content={content}
        value={value}
        set={change}
      />
    );
  };
  const anchor = { ...extentOf(stone), bottom: stone.y + depth };
  return (
    <Floating loom={loom} anchor={anchor} align="below" class="card">
      <fieldset
        class="rune-settings"
        aria-label={`Settings of ${nameOf(stone)}`}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
          event.preventDefault();
          closePrompt(loom);
        }}
      >
        {kind && settingsInUse(rune, kind, editor.wisps.value).map(field)}
        {(kind ? straySettings(rune, kind) : []).map((stray) => (
          <button
            key={stray}
            type="button"
            class="button"
            onClick={() => {
              closePrompt(loom);
              set(editor, id, stray, null);
            }}
          >
            Forget “{stray}”
          </button>
        ))}
      </fieldset>
      {!editor.settled.value.stones.has(id) && (
        <p class="note trouble" role="status">
          Someone has removed this rune.
        </p>
      )}
    </Floating>
  );
}
