import { signal } from "@preact/signals";
import { overlayOf } from "../model/draft";
import { opsToBecome } from "../model/made";
import { messageOf } from "../model/wording";
import type { Diagnostic, ExportedLevel, ImportedLevel } from "../protocol/generated";
import { api } from "./address";
import { checkSize, fileProblem, pickFile, saveToml } from "./files";
import type { Table } from "./table";
import { toast } from "./toasts";

/** What was wrong with the last level's file, which the level's details show. */
export const levelProblem = signal<Diagnostic | undefined>(undefined);

function route({ room }: Table, verb: "import" | "export"): string {
  return `levels/${verb}/${encodeURIComponent(room.welcome.value?.world ?? "")}`;
}

export function writeLevel(table: Table): Promise<ExportedLevel> {
  return api(route(table, "export"), overlayOf(table.room.draft.peek()));
}

export async function exportLevel(table: Table): Promise<void> {
  // A world keeps these beginnings for levels that have no file.
  const name = table.content.value?.sheet.name.replace(/^\W*(own|gallery)\b/i, "the $1") ?? "";
  try {
    const answer = await writeLevel(table);
    if ("problem" in answer) throw new Error(answer.problem.message);
    saveToml(name, "level", answer.toml);
  } catch (error) {
    toast(`The level can't be exported: ${messageOf(error)}`, "trouble");
  }
}

/** It takes the place of the level on show, as one edit. */
async function importLevel(table: Table, file: File): Promise<void> {
  const { room, map } = table;
  const level = room.level.value;
  levelProblem.value = undefined;
  try {
    checkSize(file);
    const answer = await api<ImportedLevel>(route(table, "import"), file);
    if (room.level.value !== level) throw new Error("the room has gone to another level");
    if ("problem" in answer) levelProblem.value = { ...answer.problem, file: file.name };
    else {
      const { overlay, notes } = answer.level;
      room.edit(opsToBecome(room.draft.value, overlay));
      map.fit();
      if (notes.length > 0) toast(`${file.name}: ${notes.join("; ")}.`, "lasting");
    }
  } catch (error) {
    levelProblem.value = fileProblem(file, error);
  }
  if (levelProblem.value) map.editor.maker.showsDetails.value = true;
}

export function pickLevel(table: Table): void {
  pickFile((file) => importLevel(table, file));
}
