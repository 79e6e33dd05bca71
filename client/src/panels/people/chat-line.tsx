import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { pasteText } from "../../app/clipboard";
import type { Table } from "../../app/table";
import { trying } from "../../app/toasts";
import { type Piece, piecesOf } from "../../model/chat-text";
import type { ChatLine } from "../../protocol/generated";
import { CopyButton } from "../copy-button";

interface CopyableProps {
  table: Table;
  piece: Piece;
  /** From the piece to the line's end, since a code that was wrapped goes on past its piece. */
  rest: string;
}

function Copyable({ table, piece: { kind, text }, rest }: CopyableProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const select = (): void => input.current?.select();
  const paste = (): void => {
    trying(() => {
      pasteText(table, rest);
      table.popover.value = undefined;
      table.company.reveal("loom");
      table.loom.host?.focus();
    });
  };
  const label = kind === "code" ? "Share code" : "Link";
  return (
    <span class="row copyable">
      <input ref={input} readOnly aria-label={label} value={text} onFocus={select} />
      <CopyButton text={text} select={select} />
      {kind === "code" && table.room.mayEdit.value && (
        <button type="button" class="button" aria-label="Paste on the loom" onClick={paste}>
          Paste
        </button>
      )}
      {kind === "link" && (
        <a class="button" href={text} title={text} target="_blank" rel="noopener noreferrer">
          Open
        </a>
      )}
    </span>
  );
}

export function Line({ table, line }: { table: Table; line: ChatLine }): JSX.Element {
  const time = new Date(line.time * 1_000).toLocaleTimeString([], { timeStyle: "short" });
  return (
    <div class="chat-line" style={{ "--hue": String(line.hue) }}>
      <header>
        <bdi>{line.name}</bdi>
        <small>{time}</small>
      </header>
      <p dir="auto">
        {piecesOf(line.text).map((piece) =>
          piece.kind === "words" ? (
            piece.text
          ) : (
            <Copyable table={table} piece={piece} rest={line.text.slice(piece.start)} />
          ),
        )}
      </p>
      {line.veiled && (
        <small>
          {table.room.mayEdit.value
            ? "Spectators are not shown this link."
            : "A link that edits is hidden from spectators."}
        </small>
      )}
    </div>
  );
}
