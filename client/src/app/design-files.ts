import { signal } from "@preact/signals";
import { designOf } from "../model/draft";
import { messageOf } from "../model/wording";
import type { Diagnostic, Exported, Imported } from "../protocol/generated";
import { api } from "./address";
import { checkSize, fileProblem, pickFile, saveToml } from "./files";
import type { Table } from "./table";
import { toast } from "./toasts";

/** What was wrong with the last file, which the share panel shows. */
export const importProblem = signal<Diagnostic | undefined>(undefined);

function route({ room }: Table, verb: "import" | "export"): string {
  return `designs/${verb}/${encodeURIComponent(room.welcome.value?.world ?? "")}`;
}

/** Opens a file as a new design, so that it writes over nothing. */
export async function importDesign(table: Table, file: File): Promise<void> {
  importProblem.value = undefined;
  try {
    checkSize(file);
    const answer = await api<Imported>(route(table, "import"), file);
    if ("design" in answer) table.tabs.add(file.name.replace(/(?<=.)\.\w+$/, ""), answer.design);
    else importProblem.value = { ...answer.problem, file: file.name };
  } catch (error) {
    importProblem.value = fileProblem(file, error);
  }
  if (importProblem.value) table.popover.value = "share";
  else if (table.popover.value === "share") table.popover.value = undefined;
}

export function pickDesign(table: Table): void {
  pickFile((file) => importDesign(table, file));
}

export async function exportDesign(table: Table): Promise<void> {
  const design = designOf(table.room.draft.value);
  const title = `${table.room.level.value} ${table.tabs.open.value?.name ?? ""}`;
  try {
    const { toml } = await api<Exported>(route(table, "export"), design);
    saveToml(title, "design", toml);
  } catch (error) {
    toast(`The design can't be exported: ${messageOf(error)}`, "trouble");
  }
}
