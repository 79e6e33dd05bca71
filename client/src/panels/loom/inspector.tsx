import { useComputed } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import type { Table } from "../../app/table";
import type { Stone } from "../../loom/layout";
import { settingsInUse, settingValue, straySettings } from "../../model/settings";
import { ActionButton } from "../action-button";
import { sentence } from "../farewell";
import { Icon } from "../icon";
import { SettingField } from "./setting-field";
import { StoneIcon } from "./stone-icon";

/** About the most that the card takes at the foot of the loom, in CSS pixels. */
const CARD_ROOM = 230;

function Head({ table, children }: { table: Table; children: ComponentChildren }): JSX.Element {
  const mayEdit = table.room.mayEdit.value;
  const hasStones = table.loom.editor.chosenStones.value.length > 0;
  return (
    <div class="head">
      {children}
      {mayEdit && hasStones && <ActionButton table={table} id="duplicate" icon="copy" />}
      {mayEdit && <ActionButton table={table} id="delete" icon="trash" />}
    </div>
  );
}

function RuneCard({ table, stone }: { table: Table; stone: Stone }): JSX.Element | null {
  const { editor } = table.loom;
  const { id, rune, kind } = stone;
  const content = table.content.value;
  if (!content) return null;
  const flaw = editor.flaws.value?.get(id);
  const settings = kind ? settingsInUse(rune, kind, editor.wisps.value) : [];
  const strays = kind ? straySettings(rune, kind) : [];
  return (
    <>
      <Head table={table}>
        <StoneIcon content={content} kind={kind} />
        <div class="about">
          <h2>{kind?.name ?? rune.kind}</h2>
          <p>{kind?.help}</p>
        </div>
      </Head>
      {flaw && (
        <p class="caution trouble">
          <Icon name="warning" />
          <span>{sentence(flaw.reason)}</span>
        </p>
      )}
      {settings.length + strays.length > 0 && (
        <fieldset class="settings" aria-label="Settings" disabled={!table.room.mayEdit.value}>
          {settings.map((setting) => (
            <SettingField
              key={setting.id}
              setting={setting}
              content={content}
              value={settingValue(rune, setting)}
              set={(value) => editor.set(id, setting.id, value)}
            />
          ))}
          {strays.map((stray) => (
            <button
              key={stray}
              type="button"
              class="button"
              onClick={() => editor.set(id, stray, null)}
            >
              Forget “{stray}”
            </button>
          ))}
        </fieldset>
      )}
    </>
  );
}

function counted(count: number, noun: string): string[] {
  return count === 0 ? [] : [`${count} ${noun}${count === 1 ? "" : "s"}`];
}

export function Inspector({ table }: { table: Table }): JSX.Element | null {
  const { editor } = table.loom;
  const [stones, strands] = [editor.chosenStones.value, editor.chosenStrands.value];
  const wouldCover = useComputed(() => {
    const [stone, ...others] = editor.chosenStones.value;
    const { y: height } = editor.camera.size.value;
    const line = Math.max(height / 2, height - CARD_ROOM);
    return stone && others.length === 0 && editor.camera.toScreen(stone).y > line;
  }).value;
  if (!editor.hasSelection) return null;
  const only = strands.length === 0 && stones.length === 1 && stones[0];
  const summary = [...counted(stones.length, "rune"), ...counted(strands.length, "thread")];
  return (
    <section class={`inspector ${wouldCover ? "aloft" : ""}`} aria-label="Selection">
      {only ? (
        <RuneCard key={only.id} table={table} stone={only} />
      ) : (
        <Head table={table}>
          <h2 class="about">{summary.join(" and ")}</h2>
        </Head>
      )}
    </section>
  );
}
