import { effect, signal, untracked } from "@preact/signals-core";
import type { ChatLine, ClientMessage, ServerMessage } from "../protocol/generated";
import { pack } from "./connection";
import { Emitter } from "./emitter";
import type { RoomFacts } from "./room-facts";

const MAX_LINES = 200;

export function lineKey({ time, id }: ChatLine): string {
  return `${time} ${id}`;
}

/** The room's chat. Words that don't get through are handed back, never dropped. */
export class Chat {
  /** The oldest first. */
  readonly lines = signal<readonly ChatLine[]>([]);
  /** Tells of each line that someone else says while this page is in the room. */
  readonly arrivals = new Emitter<ChatLine>();
  readonly returns = new Emitter<{ text: string; reason: string }>();
  /** Sent and not yet answered. The server answers in order. */
  private readonly pending: string[] = [];

  constructor(
    private readonly room: RoomFacts,
    private readonly send: (message: ClientMessage) => void,
  ) {
    effect(() => {
      if (room.online.value || this.pending.length === 0) return;
      const text = this.pending.splice(0).join("\n");
      const reason = "The connection was lost, so this may not have been sent.";
      untracked(() => this.returns.emit({ text, reason }));
    });
  }

  /** Gives the reason if it can't be sent. */
  say(text: string): string | undefined {
    const [limits, length] = [this.room.welcome.peek()?.limits, Array.from(text).length];
    const message: ClientMessage = { type: "chat", text };
    if (!limits || !this.room.online.peek()) return "The connection is down.";
    if (length > limits.chat_length) {
      const [has, most] = [length, limits.chat_length].map((count) => count.toLocaleString("en"));
      return `This has ${has} characters, and a message may have ${most}.`;
    }
    if (pack(message).length > limits.message_bytes) return "This is too long for the server.";
    this.pending.push(text);
    this.send(message);
    return undefined;
  }

  hear(message: ServerMessage): void {
    if (message.type === "unsaid") {
      this.returns.emit({ text: this.pending.shift() ?? "", reason: message.reason });
    } else if (message.type === "chat") {
      const known = new Set(this.lines.value.map(lineKey));
      const fresh = message.lines.filter((line) => !known.has(lineKey(line)));
      this.lines.value = [...this.lines.value, ...fresh].slice(-MAX_LINES);
      for (const line of fresh) {
        if (line.from === this.room.welcome.value?.you) this.pending.shift();
        else if (!message.backlog) this.arrivals.emit(line);
      }
    }
  }
}
