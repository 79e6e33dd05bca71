export interface Piece {
  readonly text: string;
  /** Where it is in the whole text. */
  readonly start: number;
  /** A share code or a link, which is for copying and not for reading. */
  readonly kind: "words" | "code" | "link";
}

const MAX_COPYABLE = 8;
const COPYABLE = /(https?:\/\/\S*[\w/\]])|\bRLoom[0-9A-Za-z]{11,}/g;
/** What the server leaves of a link that a spectator may not have. */
const VEIL = "[hidden]";

/** Joined again, the pieces are the text. */
export function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  const matches = Array.from(text.matchAll(COPYABLE)).filter(([found]) => !found.includes(VEIL));
  let end = 0;
  for (const match of matches.slice(0, MAX_COPYABLE)) {
    pieces.push({ kind: "words", start: end, text: text.slice(end, match.index) });
    pieces.push({ kind: match[1] ? "link" : "code", start: match.index, text: match[0] });
    end = match.index + match[0].length;
  }
  pieces.push({ kind: "words", start: end, text: text.slice(end) });
  return pieces.filter((piece) => piece.text);
}
