export interface Piece {
  readonly text: string;
  /** A share code or a link, which is for copying and not for reading. */
  readonly kind: "words" | "code" | "link";
}

const MAX_COPYABLE = 8;
const COPYABLE = /(https?:\/\/\S*[\w/\]])|\bRLoom[0-9A-Za-z]{11,}/g;

/** Joined again, the pieces are the text. */
export function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  let end = 0;
  for (const match of Array.from(text.matchAll(COPYABLE)).slice(0, MAX_COPYABLE)) {
    pieces.push({ kind: "words", text: text.slice(end, match.index) });
    pieces.push({ kind: match[1] ? "link" : "code", text: match[0] });
    end = match.index + match[0].length;
  }
  pieces.push({ kind: "words", text: text.slice(end) });
  return pieces.filter((piece) => piece.text);
}
