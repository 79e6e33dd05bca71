// Colyseus at its cheapest: each room broadcasts ready-made bytes, and has no state to diff.

import type { AddressInfo } from "node:net";
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { numbers } from "./arguments.ts";

const { seats, rate, bytes } = numbers(["rooms", "seats", "rate", "bytes"]);

/** Colyseus puts a code and the message's type, a byte each, before the payload. */
const HEADER_BYTES = 2;
const TICK_TYPE = 0;
const payload = new Uint8Array(bytes - HEADER_BYTES);

class Ticking extends Room {
  /** Ticks wait for a full room, as an overloaded server takes minutes to admit a crowd. */
  private hasFilled = false;

  override onCreate() {
    // Unlike `setTimestep`, this makes up for a late timer, and so holds the rate.
    this.setFixedTimestep(() => {
      if (this.hasFilled) this.broadcastBytes(TICK_TYPE, payload, {});
    }, rate);
    // This must come second, or a 60 Hz clock takes the patch timer's place.
    this.patchRate = null;
  }

  override onJoin() {
    this.hasFilled ||= this.clients.length === seats;
  }
}

// It pings as seldom as Runeloom does, where its default is every three seconds.
const transport = new WebSocketTransport({ perMessageDeflate: false, pingInterval: 30_000 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("ticking", Ticking);
await server.listen(0, "127.0.0.1");
const address = transport.server?.address() as AddressInfo;
console.log(`http://127.0.0.1:${address.port}`);
