import { decode, encode } from "@msgpack/msgpack";
import { blake3 } from "@noble/hashes/blake3.js";
import { bytesToHex } from "@noble/hashes/utils.js";

export const utf8 = (text) => new TextEncoder().encode(text);

/** A seeded source of whole numbers below its argument. */
export function dice(seed) {
  let state = seed;
  return (sides) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * sides);
  };
}

export const addRune = (id, kind = "spark") => ({
  op: "add-rune",
  id,
  rune: { kind, at: [0, 0], settings: {} },
});

export const snapshot = (changes = {}) => ({
  type: "snapshot",
  root: "root",
  era: "era",
  revision: 0,
  level: "first",
  tabs: [{ id: "main", name: "Design 1" }],
  design_id: "main",
  design: { runes: {}, threads: [] },
  overlay: { tiles: [], actors: {} },
  made: {},
  applied: {},
  run: { playing: false, speed: 4, seed: 1, changed: false, fault: null, breakpoints: [] },
  view: { step: 0, reset: true },
  people: { editors: [], spectators: 0 },
  problems: [],
  verdict: null,
  proving: null,
  trouble: null,
  ...changes,
});

/** The far end of every socket that is dialled. */
export function switchboard() {
  const lines = [];
  const dial = (events) => {
    const line = {
      ...events,
      heard: [],
      say: (message) => events.received(encode(message)),
    };
    lines.push(line);
    return { send: (bytes) => line.heard.push(decode(bytes)), close: () => {} };
  };
  return { lines, dial };
}

/** A content store in memory. A folder is an object, and a file is a string. */
export class Store {
  objects = new Map();
  requests = [];

  publish(folder) {
    return this.put(folder).hash;
  }

  download = async (path) => {
    const hash = path.replace("objects/", "").replace("/", "");
    this.requests.push(hash);
    if (!this.objects.has(hash)) throw new Error("the server answered 404");
    return this.objects.get(hash);
  };

  put(node) {
    let [text, size] = [node, node.length];
    if (typeof node !== "string") {
      const entries = Object.entries(node).map(([name, child]) => ({
        name: typeof child === "string" ? name : `${name}/`,
        ...this.put(child),
      }));
      entries.sort((a, b) => (a.name < b.name ? -1 : 1));
      text = `runeloom-tree 1\n${entries.map((e) => `${e.hash} ${e.size} ${e.name}\n`).join("")}`;
      size = entries.reduce((sum, entry) => sum + entry.size, 0);
    }
    const hash = bytesToHex(blake3(utf8(text)));
    this.objects.set(hash, utf8(text));
    return { hash, size };
  }
}
