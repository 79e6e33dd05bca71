/** As much of a `KeyboardEvent` as tells which keys are down. */
export type Stroke = Pick<
  KeyboardEvent,
  "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey" | "getModifierState"
>;

const KEY_NAMES = new Map([
  [" ", "Space"],
  ["Escape", "Esc"],
  ["ArrowLeft", "←"],
  ["ArrowRight", "→"],
  ["ArrowUp", "↑"],
  ["ArrowDown", "↓"],
  ["PageUp", "PgUp"],
  ["PageDown", "PgDn"],
  ["ContextMenu", "Menu"],
]);

/** A Cyrillic keyboard, or Option on a Mac, types no Latin letter. The key's place then names it. */
function keyOf({ key, code }: Stroke): string {
  return (/^[^ -~]$/u.test(key) && /^Key([A-Z])$/.exec(code)?.[1]) || key;
}

/** Whether a stroke is the chord, which is written as `Action.keys` describes. */
export function isChord(stroke: Stroke, chord: string): boolean {
  const key = keyOf(stroke);
  // Keyboards differ in what a sign takes: Shift for one, and for another AltGr, which some systems
  // report as Control and Alt, or on a Mac, Option.
  const isSign = /^[^\p{L} ]$/u.test(key);
  const altGraph = stroke.getModifierState("AltGraph");
  const mod = (stroke.ctrlKey || stroke.metaKey) && !altGraph ? "Mod+" : "";
  const alt = stroke.altKey && !altGraph && (!isSign || /\d/.test(key)) ? "Alt+" : "";
  const shift = stroke.shiftKey && !isSign ? "Shift+" : "";
  return `${mod}${alt}${shift}${key}`.toLowerCase() === chord.toLowerCase();
}

/** A chord as it is printed on the keyboard. */
export function chordName(chord: string, isApple: boolean): string {
  const [, held = "", key = ""] = /^((?:\w+\+)*)(.*)$/.exec(chord) ?? [];
  const modifiers = isApple
    ? held.replace("Mod+", "⌘").replace("Alt+", "⌥").replace("Shift+", "⇧")
    : held.replace("Mod+", "Ctrl+");
  return modifiers + (KEY_NAMES.get(key) ?? (key.length === 1 ? key.toUpperCase() : key));
}
