/** Controls, and the marks that would turn the text beside them around. */
const UNRULY = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;
/** Accents, heaped until they spill over other things. */
const HEAPED = /(\p{M}{3})\p{M}+/gu;
const LETTER = /\P{M}\p{M}*|\p{M}+/gu;

/** One line of a user's text, fit to be drawn. */
export function tamed(text: string): string {
  return text.replace(/\s/g, " ").replace(UNRULY, "").replace(HEAPED, "$1");
}

function emsOf(letter: string): number {
  if ((letter.codePointAt(0) ?? 0) >= 0x1100 && !/\p{P}/u.test(letter)) return 1.1;
  if (" .,:;'!|ijltfrI()-".includes(letter)) return 0.36;
  return /[mw@%\p{Lu}]/u.test(letter) ? 0.78 : 0.6;
}

/** A guess that needs no canvas and is the same for everyone. Drawing squeezes text to keep to it. */
export function widthOf(text: string, size: number): number {
  return (text.match(LETTER) ?? []).reduce((sum, letter) => sum + emsOf(letter) * size, 0);
}

/** Breaks at spaces, or inside a word that is too long. Beyond `most` lines it ends in "…". */
export function wrapped(text: string, size: number, width: number, most: number): string[] {
  const lines: string[] = [];
  for (const paragraph of text.split(/\r?\n/)) {
    let [line, used] = ["", 0];
    const add = (piece: string, wide: number): void => {
      if (line && used + wide > width) {
        lines.push(line.trimEnd());
        [line, used] = ["", 0];
      }
      [line, used] = [line + piece, used + wide];
    };
    for (const word of tamed(paragraph).split(" ").filter(Boolean)) {
      const pieces = widthOf(word, size) > width ? (word.match(LETTER) ?? []) : [word];
      for (const piece of pieces) add(piece, widthOf(piece, size));
      [line, used] = [`${line} `, used + widthOf(" ", size)];
    }
    lines.push(line.trimEnd());
  }
  return lines.length > most ? [...lines.slice(0, most - 1), `${lines[most - 1]}…`] : lines;
}
