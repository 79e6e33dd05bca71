import type { JSX } from "preact";
import { place } from "../../loom/commands";
import { opposite } from "../../loom/hit";
import { STONE } from "../../loom/layout";
import type { Loom } from "../../loom/loom";
import type { Ties } from "../../loom/prompt";
import { runesOnOffer } from "../../model/allowance";
import { FAMILIES, searchRunes } from "../../model/kinds";
import { boxAround, grow, type Vec } from "../../model/vec";
import type { RuneKind } from "../../protocol/generated";
import { closePrompt } from "./floating";
import { type Option, Picker } from "./picker";
import { StoneIcon } from "./stone-icon";

function fits({ inputs, outputs }: RuneKind, { port, replaces }: Ties): boolean {
  if (port) return (opposite(port.side) === "input" ? inputs : outputs).length > 0;
  return !replaces || (inputs.length > 0 && outputs.length > 0);
}

/** The runes that match `query`, of those that can take the thread that waits for one. */
export function runeOptions(loom: Loom, query: string, at: Vec, ties: Ties): Option[] {
  const { editor } = loom;
  const content = editor.content.value;
  const runes = runesOnOffer(content)
    .filter((kind) => fits(kind, ties))
    .sort((a, b) => FAMILIES.indexOf(a.family) - FAMILIES.indexOf(b.family));
  return searchRunes(runes, query).map((kind) => ({
    key: kind.id,
    title: kind.name,
    detail: kind.family,
    help: kind.help,
    icon: content && <StoneIcon content={content} kind={kind} />,
    sketch: { type: "stone", kind: kind.id, at },
    choose() {
      closePrompt(loom);
      place(editor, kind.id, at, ties);
      editor.reveal();
    },
  }));
}

/** Picks a rune by name. */
export function QuickAdd({
  loom,
  at,
  ties = {},
}: {
  loom: Loom;
  at: Vec;
  ties?: Ties;
}): JSX.Element {
  const isLoading = !loom.editor.content.value;
  return (
    <Picker
      loom={loom}
      anchor={grow(boxAround([at]), STONE / 2 + 4)}
      label="Add a rune"
      options={(query) => runeOptions(loom, query, at, ties)}
      lacking={isLoading ? "Fetching the runes…" : "No rune matches."}
      isLoading={isLoading}
    />
  );
}
