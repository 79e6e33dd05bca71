// `navigator.clipboard` is missing on plain HTTP, which is how friends on a LAN come. The events
// of copying and pasting are there everywhere.

import { paste } from "../loom/pasting";
import { type Fragment, fragmentOf, isEmpty } from "../model/fragment";
import { counted } from "../model/wording";
import { readCode, writeCode } from "../share/code";
import { importDesign } from "./design-files";
import type { Table } from "./table";
import { toast, trying } from "./toasts";

/** For a menu's Paste, since a page may read the clipboard only when the keys are pressed. */
let lastCopied: string | undefined;

/** Gives whether the browser took it. Call it from a click or a key. */
export function copyText(text: string): boolean {
  const [focused, field] = [document.activeElement, document.createElement("textarea")];
  Object.assign(field, { value: text, readOnly: true, className: "copy-source" });
  document.body.append(field);
  field.select();
  const isCopied = document.execCommand("copy");
  field.remove();
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  if (!isCopied) toast("This browser won't let the page copy.", "trouble");
  return isCopied;
}

export function selectionOf({ room, loom: { editor } }: Table): Fragment {
  return fragmentOf(room.draft.value, editor.runes.value, editor.notes.value);
}

/** Cheaper than `selectionOf`, which walks every thread. */
export function hasSelection({ room, loom: { editor } }: Table): boolean {
  const { notes } = room.draft.value;
  return (
    editor.chosenStones.value.length > 0 || [...editor.notes.value].some((id) => notes.has(id))
  );
}

export function describe({ runes, notes }: Fragment): string {
  const parts = [runes.size > 0 || notes.length === 0 ? counted(runes.size, "rune") : []];
  return [...parts, notes.length > 0 ? counted(notes.length, "note") : []].flat().join(" and ");
}

/** Nothing is cut unless it has been copied. */
export function copySelection(table: Table, isCut: boolean, put = copyText): void {
  trying(() => {
    const fragment = selectionOf(table);
    const code = writeCode(fragment);
    if (!put(code)) return;
    lastCopied = code;
    if (isCut) table.loom.editor.deleteSelection();
    else toast(`Copied ${describe(fragment)}.`);
  });
}

/** Lays a code on the loom, or opens a design's TOML as a new tab. Throws why it can't. */
export function pasteText(table: Table, text: string): void {
  if (/\[runes[\].]/.test(text)) {
    void importDesign(table, new File([text], "Pasted"));
    return;
  }
  const fragment = readCode(text);
  if (isEmpty(fragment)) toast("That share code is of a bare loom.");
  else paste(table.loom.editor, fragment);
}

/** With nothing copied here, it shows the field to paste into. */
export function pasteAgain(table: Table): void {
  const code = lastCopied;
  if (code) trying(() => pasteText(table, code));
  else table.popover.value = "share";
}

function isForTheLoom(table: Table, { target }: Event): boolean {
  const isTyping = target instanceof Element && !!target.closest("input, textarea");
  return !isTyping && !table.dialog.value;
}

export function bindClipboard(table: Table): void {
  for (const type of ["copy", "cut"] as const) {
    addEventListener(type, (event) => {
      // Words that were selected before the loom was last pressed on are not what is meant.
      const isOnLoom = document.activeElement === table.loom.host;
      const hasWords = !isOnLoom && getSelection()?.isCollapsed === false;
      if (hasWords || !isForTheLoom(table, event) || !hasSelection(table)) return;
      event.preventDefault();
      copySelection(table, type === "cut" && table.room.mayEdit.value, (code) => {
        event.clipboardData?.setData("text/plain", code);
        return !!event.clipboardData;
      });
    });
  }
  addEventListener("paste", (event) => {
    if (!isForTheLoom(table, event) || !table.room.mayEdit.value) return;
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const file = event.clipboardData?.files[0];
    if (file && /\.(toml|txt)$/i.test(file.name)) void importDesign(table, file);
    else trying(() => pasteText(table, text));
  });
}
