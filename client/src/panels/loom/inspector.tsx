import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { ACTIONS, type ActionId, isEnabled } from "../../app/actions";
import type { Table } from "../../app/table";
import { describeSelection } from "../../loom/words";
import { sentence } from "../../model/wording";
import { ActionButton } from "../action-button";
import type { IconName } from "../icon";
import { StoneIcon } from "./stone-icon";

/** About the most that the card takes at the foot of the loom, in CSS pixels. */
const CARD_ROOM = 130;
const BUTTONS: readonly (readonly [ActionId, IconName])[] = [
  ["settings", "sliders"],
  ["splice", "plus"],
  ["duplicate", "duplicate"],
  ["delete", "trash"],
  ["menu", "ring"],
];

/** Says what is selected, and offers what is most often done with it. */
export function Inspector({ table }: { table: Table }): JSX.Element | null {
  const { editor } = table.loom;
  const wouldCover = useComputed(() => {
    const stone = editor.onlyStone.value;
    const { y: height } = editor.camera.size.value;
    return stone && editor.camera.toScreen(stone).y > Math.max(height / 2, height - CARD_ROOM);
  }).value;
  const isAside = useComputed(() => !!(editor.shift.value ?? editor.sketch.value)).value;
  if (!editor.hasSelection) return null;
  const [stone, content] = [editor.onlyStone.value, table.content.value];
  const flaw = stone && editor.flaws.value?.get(stone.id);
  const title = describeSelection(editor);
  return (
    <section
      class={`inspector ${wouldCover ? "aloft" : ""} ${isAside ? "aside" : ""}`}
      aria-label="Selection"
      data-part="selection"
    >
      {stone && content && <StoneIcon content={content} kind={stone.kind} />}
      <div class="about">
        <h2>
          <bdi>{title}</bdi> {stone?.rune.label && <small>{stone.kind?.name}</small>}
        </h2>
        {stone && (
          <p class={flaw && flaw.kind !== "muted" ? "trouble" : ""}>
            {flaw ? sentence(flaw.reason) : stone.kind?.help}
          </p>
        )}
      </div>
      {BUTTONS.filter(([id]) => isEnabled(ACTIONS[id], table)).map(([id, icon]) => (
        <ActionButton key={id} table={table} id={id} icon={icon} />
      ))}
    </section>
  );
}
