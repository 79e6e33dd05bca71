// Bun's pub/sub at its cheapest: a topic for each room, one timer for all, and ready-made bytes.

import { numbers } from "./arguments.ts";

const { rooms, seats, rate, bytes } = numbers(["rooms", "seats", "rate", "bytes"]);

/** The byte by which `audience.rs` knows a tick. */
const TICK = 17;
const tick = new Uint8Array(bytes).fill(TICK, 0, 1);
const topics = Array.from({ length: rooms }, (_, room) => `/${room}`);
let joined = 0;

/** Ticks by the clock, since `setInterval` drifts well below the rate. */
function publish(due: number): void {
  for (const topic of topics) server.publish(topic, tick);
  const now = performance.now();
  const next = Math.max(due + 1000 / rate, now);
  setTimeout(publish, next - now, next);
}

const server = Bun.serve<string>({
  hostname: "127.0.0.1",
  port: 0,
  fetch(request, server) {
    const isUpgraded = server.upgrade(request, { data: new URL(request.url).pathname });
    return isUpgraded ? undefined : new Response("expected a WebSocket", { status: 400 });
  },
  websocket: {
    perMessageDeflate: false,
    open(socket) {
      socket.subscribe(socket.data);
      // Ticks wait for everyone, as an overloaded server is slow to admit a crowd.
      if (++joined === rooms * seats) publish(performance.now());
    },
    message() {},
  },
});
console.log(`http://127.0.0.1:${server.port}`);
