// These fields are left to the browser while they are open, so a friend's edit can't wipe them.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { writeLabel, writeNote } from "../../loom/commands";
import { titleBox } from "../../loom/hit";
import type { Stone } from "../../loom/layout";
import type { Loom } from "../../loom/loom";
import { MAX_LABEL, MAX_NOTE } from "../../model/draft";
import { boxAround, type Vec } from "../../model/vec";
import type { NoteId } from "../../protocol/generated";
import { closePrompt, Floating } from "./floating";

export function LabelField({ loom, stone }: { loom: Loom; stone: Stone }): JSX.Element {
  const { editor } = loom;
  const input = useRef<HTMLInputElement>(null);
  const [before] = useState(stone.rune.label ?? "");
  useLayoutEffect(() => input.current?.select(), []);
  const keep = (): void => {
    const typed = input.current?.value ?? before;
    if (typed !== before) writeLabel(editor, stone, typed);
  };
  return (
    <Floating
      loom={loom}
      anchor={titleBox(stone)}
      align="middle"
      class="label-field"
      leave={(escaped) => escaped || keep()}
    >
      <input
        ref={input}
        aria-label="Label"
        placeholder={stone.kind?.name ?? stone.rune.kind}
        defaultValue={before}
        maxLength={MAX_LABEL}
        autocomplete="off"
        enterkeyhint="done"
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.isComposing) return;
          event.preventDefault();
          closePrompt(loom);
          keep();
        }}
      />
      {!editor.settled.value.stones.has(stone.id) && (
        <p class="note" role="status">
          Someone has removed this rune. Your words will stay as a note.
        </p>
      )}
    </Floating>
  );
}

/** However it is left, what was typed is kept. */
export function NoteField({ loom, at, id }: { loom: Loom; at: Vec; id?: NoteId }): JSX.Element {
  const { editor } = loom;
  const area = useRef<HTMLTextAreaElement>(null);
  const note = id === undefined ? undefined : editor.settled.value.notes.get(id);
  const place = useRef(at);
  place.current = note ?? place.current;
  const [before] = useState(note?.text ?? "");
  const typed = useSignal(before);
  const zoom = Math.max(1, editor.camera.zoom);
  useLayoutEffect(() => area.current?.setSelectionRange(before.length, before.length), [before]);
  const keep = (): void => {
    if (typed.value !== before) writeNote(editor, id, place.current, typed.value);
  };
  const covered = note ? (note.box.bottom - note.box.top) * editor.camera.zoom : 0;
  return (
    <Floating
      loom={loom}
      anchor={boxAround([place.current])}
      align="corner"
      class="note-field"
      leave={keep}
    >
      {/* The unseen twin of the text gives the field its height. */}
      <div
        data-text={`${typed.value} `}
        style={{ "--zoom": String(zoom), minHeight: `${covered}px` }}
      >
        <textarea
          ref={area}
          aria-label="Note"
          placeholder="Write a note"
          rows={1}
          defaultValue={before}
          maxLength={MAX_NOTE}
          onInput={({ currentTarget }) => {
            typed.value = currentTarget.value;
          }}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
            event.preventDefault();
            closePrompt(loom);
            keep();
          }}
        />
      </div>
    </Floating>
  );
}
