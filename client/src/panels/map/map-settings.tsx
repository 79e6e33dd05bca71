import type { JSX } from "preact";
import type { MapEditor } from "../../map/editor";
import { chosenSettings, settingValue } from "../../model/settings";
import type { Setting, Tile, Value } from "../../protocol/generated";
import { Icon } from "../icon";
import { SettingField } from "../loom/setting-field";

interface Props {
  editor: MapEditor;
  declared: Setting[];
  settings: Tile["settings"];
  change: (settings: Tile["settings"]) => void;
}

/** The settings of a tile or a creature. One that names a cell is picked on the map. */
export function MapSettings({ editor, declared, settings, change }: Props): JSX.Element | null {
  const content = editor.content.value;
  if (!content || declared.length === 0) return null;
  const field = (setting: Setting): JSX.Element => {
    const { id, help, domain } = setting;
    const value = settingValue({ settings }, setting);
    const set = (to: Value): void => change(chosenSettings({ ...settings, [id]: to }, declared));
    if (domain.type !== "cell") {
      return <SettingField key={id} setting={setting} content={content} value={value} set={set} />;
    }
    const pick = (): void => {
      editor.picking.value = { setting: id, picked: set };
    };
    return (
      <div key={id} class="field" title={help}>
        <span aria-hidden="true">{id}</span>
        <div class="row">
          <button type="button" class="button" aria-label={`Pick ${id}`} onClick={pick}>
            <Icon name="follow" />
            {Array.isArray(value) ? `[${value.join(", ")}]` : "Pick a cell"}
          </button>
          {value && (
            <button
              type="button"
              class="tool"
              aria-label={`Unset ${id}`}
              onClick={() => set(false)}
            >
              <Icon name="close" />
            </button>
          )}
        </div>
      </div>
    );
  };
  return (
    <fieldset class="map-settings" aria-label="Settings">
      {declared.map(field)}
    </fieldset>
  );
}
