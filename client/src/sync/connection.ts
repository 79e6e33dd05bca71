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

export function pack(message: ClientMessage): Uint8Array<ArrayBuffer> {
  return encode(message, { ignoreUndefined: true }).slice();
}

export const DELETED = 4006;
const TOO_FAST = 4029;

/** Closes that trying again would only repeat, each with words for when the server gives none. */
const FINAL = new Map([
  [1002, "The server could not follow this page."],
  [1003, "The server could not follow this page."],
  [1007, "The server could not read a message from this page."],
  [1008, "This page went past one of the server's limits."],
  [1009, "This page sent a message that was too large."],
  [4000, "The server runs another version. Reload the page."],
  [4001, "This link is not valid for the room."],
  [4003, "The host has removed you from the room."],
  [4004, "There is no such room."],
  [4005, "The server can't open the room."],
  [DELETED, "The host has deleted the room."],
]);

/** Closes after which a server that admits the page may well close again, so pauses keep growing. */
const STRAINED = [1007, 1009, 1011, 1013, TOO_FAST];
const MAX_TOO_FAST = 5;
/** A connection that lasts this long is a fresh start. */
const STEADY = 60_000;

const FIRST_PAUSE = 200;
const LONGEST_PAUSE = 5_000;
const HANDSHAKE_TIMEOUT = 20_000;
/** The server is pinged after a beat of silence, and given up after some more. */
const BEAT = 5_000;
const PATIENCE = { least: 2, most: 32 };

export interface ConnectionEvents {
  opened(): void;
  received(message: ServerMessage): void;
  /** Gives whether a message may be to blame that won't be sent for ever, so that a retry can help. */
  lost(code: number | undefined, reason: string): boolean;
  /** It will not be tried again. */
  ended(reason: string, code?: number): void;
}

/** One socket after another, until the server says that there is no point. */
export class Connection {
  private socket: Socket | undefined;
  private state: "closed" | "pausing" | "greeting" | "open" = "closed";
  private timer: ReturnType<typeof setTimeout> | undefined;
  private failures = 0;
  private tooFast = 0;
  private admitted = 0;
  private silentBeats = 0;
  /** In beats. It doubles when it runs out, since a slow link may be busy with one large message. */
  private patience = PATIENCE.least;

  constructor(
    private readonly dial: Dial,
    private readonly events: ConnectionEvents,
  ) {}

  open(): void {
    this.close();
    const socket = this.dial({
      opened: () => socket === this.socket && this.events.opened(),
      received: (bytes) => socket === this.socket && this.receive(bytes),
      closed: (code, reason) => socket === this.socket && this.lose(code, reason),
    });
    this.socket = socket;
    this.state = "greeting";
    this.timer = setTimeout(() => this.lose(), HANDSHAKE_TIMEOUT);
  }

  /** The network has changed: stops waiting, or finds out whether the socket has survived. */
  wake(): void {
    if (this.state === "open") this.send({ type: "ping" });
    else if (this.state !== "closed") this.open();
  }

  send(message: ClientMessage): void {
    this.socket?.send(pack(message));
  }

  close(): void {
    clearTimeout(this.timer);
    const socket = this.socket;
    this.socket = undefined;
    this.state = "closed";
    socket?.close();
  }

  private receive(bytes: Uint8Array): void {
    let message: ServerMessage;
    try {
      message = decode(bytes) as ServerMessage;
    } catch {
      this.close();
      this.events.lost(undefined, "");
      this.events.ended("The server sent a message that this page can't read.");
      return;
    }
    if (message.type === "snapshot" && this.state === "greeting") {
      clearTimeout(this.timer);
      this.state = "open";
      this.admitted = Date.now();
      this.timer = setTimeout(() => this.beat(), BEAT);
    }
    if (message.type === "pong") this.patience = PATIENCE.least;
    this.silentBeats = -1;
    this.events.received(message);
  }

  private beat(): void {
    if (++this.silentBeats > this.patience) {
      this.patience = Math.min(2 * this.patience, PATIENCE.most);
      this.lose();
      return;
    }
    this.timer = setTimeout(() => this.beat(), BEAT);
    if (this.silentBeats === 1) this.send({ type: "ping" });
  }

  private lose(code?: number, reason = ""): void {
    if (this.state === "open") {
      const wasSteady = Date.now() - this.admitted >= STEADY;
      if (wasSteady) this.tooFast = 0;
      if (wasSteady || !STRAINED.includes(code ?? 0)) this.failures = 0;
    }
    this.close();
    const mayMend = this.events.lost(code, reason);
    const isHopeless = code === TOO_FAST && ++this.tooFast > MAX_TOO_FAST;
    const final = isHopeless ? "This page sent too many messages." : FINAL.get(code ?? 0);
    if (final && (isHopeless || !mayMend)) {
      this.events.ended(reason || final, code);
      return;
    }
    const pause = Math.min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** this.failures++);
    this.state = "pausing";
    // The jitter keeps a crowd from returning all at once.
    this.timer = setTimeout(() => this.open(), pause * (0.5 + Math.random() / 2));
  }
}
