import { signal } from "@preact/signals";
import { messageOf } from "../content/download";
import { designOf } from "../model/draft";
import type { Diagnostic, Exported, Imported } from "../protocol/generated";
import { api } from "./address";
import type { Table } from "./table";
import { toast } from "./toasts";

const MAX_FILE = 8 << 20;

/** What was wrong with the last file, which the share panel shows. */
export const importProblem = signal<Diagnostic | undefined>(undefined);

function route({ room }: Table, verb: "import" | "export"): string {
  return `designs/${verb}/${encodeURIComponent(room.welcome.value?.world ?? "")}`;
}

/** Opens a file as a new design, so that it writes over nothing. */
export async function importDesign(table: Table, file: File): Promise<void> {
  importProblem.value = undefined;
  try {
    if (file.size > MAX_FILE) throw new Error(`it is larger than ${MAX_FILE >> 20} MiB`);
    const answer = await api<Imported>(route(table, "import"), file);
    if ("design" in answer) table.tabs.add(file.name.replace(/(?<=.)\.\w+$/, ""), answer.design);
    else importProblem.value = { ...answer.problem, file: file.name };
  } catch (error) {
    const message = messageOf(error);
    importProblem.value = { severity: "error", file: file.name, place: null, message, help: null };
  }
  if (importProblem.value) table.popover.value = "share";
  else if (table.popover.value === "share") table.popover.value = undefined;
}

export function pickDesign(table: Table): void {
  const picker = Object.assign(document.createElement("input"), { type: "file" });
  picker.accept = ".toml,.txt,text/plain";
  picker.onchange = () => picker.files?.[0] && importDesign(table, picker.files[0]);
  picker.click();
}

export async function exportDesign(table: Table): Promise<void> {
  const design = designOf(table.room.draft.value);
  const words = `${table.room.level.value} ${table.tabs.open.value?.name ?? ""}`.toLowerCase();
  const download = `${words.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "design"}.toml`;
  try {
    const { toml } = await api<Exported>(route(table, "export"), design);
    const href = URL.createObjectURL(new Blob([toml], { type: "application/toml" }));
    Object.assign(document.createElement("a"), { href, download }).click();
    // Some browsers read it only once they have asked where to put it.
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    toast(`The design can't be exported: ${messageOf(error)}`, "trouble");
  }
}
