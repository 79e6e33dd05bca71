import { decode, encode } from "@msgpack/msgpack";
import type { ClientMessage, ServerMessage } from "../protocol/generated";

export interface Socket {
  send(bytes: Uint8Array<ArrayBuffer>): void;
  close(): void;
}

export interface SocketEvents {
  opened(): void;
  received(bytes: Uint8Array): void;
  closed(code: number, reason: string): void;
}

export type Dial = (events: SocketEvents) => Socket;

export function dialWebSocket(url: URL): Dial {
  return (events) => {
    const socket = new WebSocket(url);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => events.opened();
    socket.onmessage = ({ data }) => events.received(new Uint8Array(data));
    socket.onclose = ({ code, reason }) => events.closed(code, reason);
    return socket;
  };
}

/** Closes that trying again would only repeat, each with words for when the server gives none. */
const FINAL = new Map([
  [1002, "The server could not follow this page."],
  [1003, "The server could not follow this page."],
  [1007, "The server could not read a message from this page."],
  [1008, "This page went past one of the server's limits."],
  [1009, "This page sent a message that was too large."],
  [4000, "The server runs another version. Reload the page."],
  [4001, "This link is not valid for the room."],
  [4004, "There is no such room."],
  [4005, "The server can't open the room."],
]);

const FIRST_PAUSE = 200;
const LONGEST_PAUSE = 5_000;
const HANDSHAKE_TIMEOUT = 20_000;

export interface ConnectionEvents {
  opened(): void;
  received(message: ServerMessage): void;
  /** It will be tried again. */
  dropped(): void;
  /** It will not. */
  ended(reason: string): void;
}

/** One socket after another, until the server says that there is no point. */
export class Connection {
  private socket: Socket | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private failures = 0;

  constructor(
    private readonly dial: Dial,
    private readonly events: ConnectionEvents,
  ) {}

  open(): void {
    const socket = this.dial({
      opened: () => socket === this.socket && this.events.opened(),
      received: (bytes) => socket === this.socket && this.receive(bytes),
      closed: (code, reason) => {
        if (socket !== this.socket) return;
        const fallback = FINAL.get(code);
        if (fallback) this.end(reason || fallback);
        else this.retry();
      },
    });
    this.socket = socket;
    this.timer = setTimeout(() => this.retry(), HANDSHAKE_TIMEOUT);
  }

  send(message: ClientMessage): void {
    this.socket?.send(encode(message, { ignoreUndefined: true }).slice());
  }

  close(): void {
    clearTimeout(this.timer);
    const socket = this.socket;
    this.socket = undefined;
    socket?.close();
  }

  private receive(bytes: Uint8Array): void {
    let message: ServerMessage;
    try {
      message = decode(bytes) as ServerMessage;
    } catch {
      this.end("The server sent a message that this page can't read.");
      return;
    }
    if (message.type === "snapshot") {
      clearTimeout(this.timer);
      this.failures = 0;
    }
    this.events.received(message);
  }

  private retry(): void {
    this.close();
    const pause = Math.min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** this.failures++);
    // The jitter keeps a crowd from returning all at once.
    this.timer = setTimeout(() => this.open(), pause * (0.5 + Math.random() / 2));
    this.events.dropped();
  }

  private end(reason: string): void {
    this.close();
    this.events.ended(reason);
  }
}
