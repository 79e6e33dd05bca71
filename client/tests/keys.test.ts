import "./screen";
import { expect, test } from "vitest";
import { ACTIONS } from "../src/app/actions";
import { chordName, isChord } from "../src/app/chords";

const stroke = (key, held = "", code = "") => ({
  key,
  code,
  ctrlKey: /Mod/.test(held),
  metaKey: false,
  altKey: /Alt/.test(held),
  shiftKey: /Shift/.test(held),
  getModifierState: () => /Graph/.test(held),
});

function strokeOf(chord) {
  const [, held, key] = /^((?:\w+\+)*)(.*)$/.exec(chord);
  return stroke(key, held);
}

/** Each group of actions that one stroke would set off. */
function clashes(actions) {
  const entries = Object.entries(actions);
  const hearing = (chord) =>
    entries.filter(([, { keys }]) => keys.some((key) => isChord(strokeOf(chord), key)));
  const groups = entries.flatMap(([, { keys }]) => keys.map(hearing));
  return [
    ...new Set(groups.filter((it) => it.length > 1).map((it) => it.map(([id]) => id).join())),
  ];
}

test("every action has a name of its own, and keys that can be pressed", () => {
  for (const [id, { keys }] of Object.entries(ACTIONS)) {
    expect(keys, id).not.toEqual([]);
    for (const key of keys) expect(isChord(strokeOf(key), key), `${id}: ${key}`).toBe(true);
  }
  const labels = Object.values(ACTIONS).map(({ label }) => label);
  expect(labels).toEqual([...new Set(labels)]);
});

test("no two share a key, but for Enter and the arrows, which go by what is selected", () => {
  expect(clashes(ACTIONS)).toEqual([
    "splice,settings,label",
    ...["Left", "Right", "Up", "Down"].map((way) => `nudge${way},pan${way}`),
  ]);
  expect(clashes({ a: { keys: ["Shift+k"] }, b: { keys: ["x", "Shift+K"] } })).toEqual(["a,b"]);
});

test.each([
  ["a capital with Caps Lock", stroke("N"), "n", true],
  ["a letter with Shift", stroke("N", "Shift"), "n", false],
  ["a sign that takes Shift", stroke("?", "Shift"), "?", true],
  ["a sign that takes AltGr", stroke("[", "Mod Alt Graph"), "[", true],
  ["a letter with Option on a Mac", stroke("˚", "Alt", "KeyK"), "Alt+k", true],
  ["a Cyrillic letter", stroke("я", "Mod", "KeyZ"), "Mod+z", true],
  ["a Latin letter in another place", stroke("y", "Mod", "KeyZ"), "Mod+z", false],
])("%s", (_, pressed, chord, expected) => {
  expect(isChord(pressed, chord)).toBe(expected);
});

test("a chord is named as the keyboard prints it", () => {
  expect(chordName("Mod+Shift+z", false)).toBe("Ctrl+Shift+Z");
  expect(chordName("Mod+Shift+z", true)).toBe("⌘⇧Z");
  expect(["+", "Alt+ArrowUp"].map((chord) => chordName(chord, false))).toEqual(["+", "Alt+↑"]);
});
