import { type Signal, useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Table } from "../../app/table";
import { toast } from "../../app/toasts";
import { sentence } from "../../model/wording";
import { lineKey } from "../../sync/chat";
import { Icon } from "../icon";
import { Popover } from "../popover";
import { Line } from "./chat-line";

/** In CSS pixels from the log's end. Whoever has scrolled farther back is left there. */
const AT_THE_END = 40;

function Log({ table }: { table: Table }): JSX.Element {
  const { room } = table;
  const log = useRef<HTMLDivElement>(null);
  const isAtTheEnd = useRef(true);
  const lines = room.chat.lines.value;
  useLayoutEffect(() => {
    const isOwn = lines.at(-1)?.from === room.welcome.peek()?.you;
    if (isAtTheEnd.current || isOwn) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [lines]);
  return (
    <div
      class="chat-log"
      role="log"
      aria-label="Messages"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so keys must reach it
      tabIndex={0}
      ref={log}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        isAtTheEnd.current = scrollHeight - scrollTop - clientHeight < AT_THE_END;
      }}
    >
      {lines.length === 0 && <p class="note">Nothing has been said yet.</p>}
      {lines.map((line) => (
        <Line key={lineKey(line)} table={table} line={line} />
      ))}
    </div>
  );
}

interface ComposerProps {
  table: Table;
  words: Signal<string>;
  trouble: Signal<string | undefined>;
}

function Composer({ table: { room }, words, trouble }: ComposerProps): JSX.Element {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const send = (): void => {
    const text = words.value.trim();
    trouble.value = text ? room.chat.say(text) : undefined;
    if (!trouble.value) words.value = "";
    field.current?.focus();
  };
  return (
    <>
      <div class="row composer">
        <textarea
          ref={field}
          rows={1}
          aria-label="Message"
          placeholder="Write, or paste a share code"
          enterkeyhint="send"
          value={words.value}
          onInput={({ currentTarget }) => {
            words.value = currentTarget.value;
          }}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
            event.preventDefault();
            send();
          }}
        />
        <button type="button" class="tool" aria-label="Send" onClick={send}>
          <Icon name="onward" />
        </button>
      </div>
      {trouble.value ? (
        <p class="note trouble" role="alert">
          {sentence(trouble.value)}
        </p>
      ) : (
        <p class="note">Spectators can read along.</p>
      )}
    </>
  );
}

export function ChatPanel({ table }: { table: Table }): JSX.Element {
  const { room, popover } = table;
  // These outlast the panel, so that closing it loses nothing.
  const [words, trouble] = [useSignal(""), useSignal<string | undefined>(undefined)];
  const unread = useSignal(0);
  useSignalEffect(() => {
    if (popover.value === "chat" && unread.value > 0) unread.value = 0;
  });
  useEffect(() => room.chat.arrivals.listen(() => unread.value++), [room]);
  useEffect(
    () =>
      room.chat.returns.listen(({ text, reason }) => {
        words.value = [text, words.value].filter(Boolean).join("\n");
        trouble.value = reason;
        if (popover.value !== "chat") toast(reason, "trouble");
      }),
    [room],
  );
  const face = (
    <>
      <Icon name="chat" />
      {unread.value > 0 && <span class="unread">{Math.min(unread.value, 99)}</span>}
    </>
  );
  return (
    <Popover table={table} name="chat" label="Chat" class="tool" face={face}>
      <Log table={table} />
      {room.mayEdit.value ? (
        <Composer table={table} words={words} trouble={trouble} />
      ) : (
        <p class="note">Only those who weave here can write.</p>
      )}
    </Popover>
  );
}
