import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { describe } from "../../app/clipboard";
import type { Table } from "../../app/table";
import { trying } from "../../app/toasts";
import { naming, showsToolbox, toolbox } from "../../app/toolbox";
import { DRAG_THRESHOLD } from "../../canvas/tool";
import { paste } from "../../loom/pasting";
import { MAX_LABEL } from "../../model/draft";
import { type Fragment, isEmpty } from "../../model/fragment";
import { contains, distance, type Vec } from "../../model/vec";
import { readCode } from "../../share/code";
import type { Kept } from "../../share/toolbox";
import { ActionButton } from "../action-button";
import { Icon } from "../icon";
import { NameInput } from "./name-input";
import { Sketch } from "./sketch";

function opened(code: string): Fragment | undefined {
  try {
    return [readCode(code)].find((fragment) => !isEmpty(fragment));
  } catch {
    return undefined;
  }
}

/** A fragment to drag onto the loom. A click or a key lays it in the middle. */
function Piece({ table, kept }: { table: Table; kept: Kept }): JSX.Element {
  const { loom } = table;
  const kinds = table.content.value?.kinds;
  const fragment = useMemo(() => opened(kept.code), [kept.code]);
  const sketch = useMemo(
    () => fragment && <Sketch fragment={fragment} kinds={kinds} />,
    [fragment, kinds],
  );
  const press = useRef<Vec & { place: unknown }>(undefined);
  const carried = useSignal<Vec | undefined>(undefined);
  const lay = (at: Vec): void => {
    if (fragment) paste(loom.editor, fragment, at);
    loom.host?.focus({ preventScroll: true });
  };
  const letGo = (): void => {
    press.current = carried.value = undefined;
  };
  if (naming.value === kept.id) {
    const done = (name: string | undefined, byKey: boolean): void => {
      naming.value = undefined;
      if (name) trying(() => toolbox.rename(kept.id, name));
      if (byKey) loom.host?.focus();
    };
    return (
      <div class="piece">
        {sketch}
        <NameInput label="Fragment's name" name={kept.name} maxLength={MAX_LABEL} done={done} />
      </div>
    );
  }
  return (
    <button
      type="button"
      class="piece"
      disabled={!fragment}
      onPointerDown={({ button, clientX: x, clientY: y, currentTarget, pointerId }) => {
        if (button !== 0) return;
        press.current = { x, y, place: table.room.place.value };
        currentTarget.setPointerCapture(pointerId);
      }}
      onPointerMove={({ clientX: x, clientY: y }) => {
        const isFar = press.current && distance(press.current, { x, y }) >= 2 * DRAG_THRESHOLD;
        if (isFar || carried.value) carried.value = { x, y };
      }}
      onPointerUp={(event) => {
        const { camera } = loom.editor;
        const at = carried.value ? loom.pointer(event)?.world : camera.pose.value;
        // A friend may have opened another design meanwhile.
        const isSamePlace = press.current?.place === table.room.place.value;
        if (at && isSamePlace && contains(camera.visible, at)) lay(at);
        letGo();
      }}
      onPointerCancel={letGo}
      onKeyDown={({ key }) => key === "Escape" && letGo()}
      onClick={({ detail: clicks }) => clicks === 0 && lay(loom.editor.camera.pose.value)}
    >
      {sketch}
      <span>
        <bdi>{kept.name}</bdi>
        <small>{fragment ? describe(fragment) : "It can't be read"}</small>
      </span>
      {carried.value && (
        <span class="carried" style={{ left: `${carried.value.x}px`, top: `${carried.value.y}px` }}>
          {fragment && <Sketch fragment={fragment} kinds={kinds} />}
        </span>
      )}
    </button>
  );
}

export function ToolboxShelf({ table }: { table: Table }): JSX.Element {
  const removed = useSignal<Kept | undefined>(undefined);
  const items = toolbox.items.value;
  const remove = (kept: Kept): void =>
    trying(() => {
      toolbox.remove(kept.id);
      removed.value = kept;
    });
  const putBack = (kept: Kept): void =>
    trying(() => {
      toolbox.add(kept);
      removed.value = undefined;
    });
  const lost = removed.value;
  return (
    <section class="toolbox" aria-label="Toolbox" data-part="toolbox">
      <ActionButton table={table} id="keep" icon="keep" class="button" label="Keep the selection">
        <span>Keep the selection</span>
      </ActionButton>
      <ul>
        {items.map((kept) => (
          <li key={kept.id}>
            <Piece table={table} kept={kept} />
            <button
              type="button"
              class="tool"
              aria-label={`Rename ${kept.name}`}
              onClick={() => {
                naming.value = kept.id;
              }}
            >
              <Icon name="rename" />
            </button>
            <button
              type="button"
              class="tool"
              aria-label={`Delete ${kept.name}`}
              onClick={() => remove(kept)}
            >
              <Icon name="trash" />
            </button>
          </li>
        ))}
      </ul>
      {lost ? (
        <p class="note row" role="status">
          <span>
            “<bdi>{lost.name}</bdi>” is deleted.
          </span>
          <button type="button" class="button" onClick={() => putBack(lost)}>
            Put back
          </button>
        </p>
      ) : (
        <p class="note advice">
          {items.length === 0
            ? "Select runes that you will want again, and keep them here. They stay in this browser, for every room."
            : "Drag one onto the loom, or click it."}
        </p>
      )}
    </section>
  );
}

/** Turns the palette to its runes, or to the toolbox. */
export function PaletteSwitch(): JSX.Element {
  return (
    <div class="palette-switch">
      {[false, true].map((isToolbox) => (
        <button
          key={String(isToolbox)}
          type="button"
          aria-pressed={showsToolbox.value === isToolbox}
          data-action={isToolbox ? "toolbox" : undefined}
          onClick={({ detail: clicks, currentTarget }) => {
            if (clicks > 0) currentTarget.blur();
            showsToolbox.value = isToolbox;
          }}
        >
          {isToolbox ? "Toolbox" : "Runes"}
        </button>
      ))}
    </div>
  );
}
