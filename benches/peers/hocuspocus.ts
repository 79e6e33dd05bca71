// Hocuspocus with no extensions: it checks nothing and saves nothing.

import { Server } from "@hocuspocus/server";
import { numbers } from "./arguments.ts";

// The milliseconds for which it gathers updates into one broadcast. Its default is 0.
const { flushDelay } = numbers(["flushDelay"]);

const server = new Server({
  address: "127.0.0.1",
  port: 0,
  quiet: true,
  stopOnSignals: false,
  flushDelay,
  websocketOptions: { perMessageDeflate: false },
});
await server.listen();
console.log(`http://127.0.0.1:${server.address.port}`);
