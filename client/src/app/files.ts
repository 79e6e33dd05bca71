// Files on the player's machine.

import { messageOf } from "../model/wording";
import type { Diagnostic } from "../protocol/generated";

const MAX_FILE = 8 << 20;
/** In code points. A level's id, which its file's name becomes, has no more. */
const MAX_STEM = 64;

export function checkSize(file: File): void {
  if (file.size > MAX_FILE) throw new Error(`it is larger than ${MAX_FILE >> 20} MiB`);
}

export function fileProblem(file: File, error: unknown): Diagnostic {
  return { severity: "error", file: file.name, place: null, message: messageOf(error), help: null };
}

export function pickFile(picked: (file: File) => unknown): void {
  const picker = Object.assign(document.createElement("input"), { type: "file" });
  picker.accept = ".toml,.txt,text/plain";
  picker.onchange = () => picker.files?.[0] && picked(picker.files[0]);
  picker.click();
}

/** It is named for the words of `title`, or if that has none, `otherwise`. */
export function saveToml(title: string, otherwise: string, toml: string): void {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [otherwise];
  const download = `${[...words.join("-")].slice(0, MAX_STEM).join("")}.toml`;
  const href = URL.createObjectURL(new Blob([toml], { type: "application/toml" }));
  Object.assign(document.createElement("a"), { href, download }).click();
  // Some browsers read it only once they have asked where to put it.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
