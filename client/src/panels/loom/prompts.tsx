import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Table } from "../../app/table";
import type { Prompt } from "../../loom/prompt";
import { QuickAdd } from "./quick-add";
import { RadialMenu } from "./radial-menu";
import { SettingsCard } from "./settings-card";
import { LinkPicker, UnlinkPicker } from "./thread-pickers";
import { LabelField, NoteField } from "./writing";

function OpenPrompt({ table, prompt }: { table: Table; prompt: Prompt }): JSX.Element | null {
  const { loom } = table;
  // A stone that a friend moves is followed, and one that they remove stays as it was last seen.
  const seen = useRef("stone" in prompt ? prompt.stone : undefined);
  seen.current &&= loom.editor.settled.value.stones.get(seen.current.id) ?? seen.current;
  if (prompt.type === "add") return <QuickAdd loom={loom} at={prompt.at} ties={prompt.ties} />;
  if (prompt.type === "menu") return <RadialMenu table={table} at={prompt.at} />;
  if (prompt.type === "note") return <NoteField loom={loom} at={prompt.at} id={prompt.id} />;
  const stone = seen.current ?? prompt.stone;
  if (prompt.type === "link") return <LinkPicker loom={loom} stone={stone} port={prompt.port} />;
  const Card = { settings: SettingsCard, label: LabelField, unlink: UnlinkPicker }[prompt.type];
  return <Card loom={loom} stone={stone} />;
}

export function Prompts({ table }: { table: Table }): JSX.Element | null {
  const prompt = table.loom.editor.prompt.value;
  if (!prompt || !table.room.mayEdit.value) return null;
  return <OpenPrompt key={prompt} table={table} prompt={prompt} />;
}

/** Tells a screen reader what each key or gesture did. */
export function Announcer({ table }: { table: Table }): JSX.Element {
  const { text, count } = table.loom.editor.said.value;
  return (
    <p class="for-ears" aria-live="polite" data-part="announcer">
      <span key={count}>{text}</span>
    </p>
  );
}
