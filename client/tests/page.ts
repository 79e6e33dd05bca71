import { vi } from "vitest";
import { EMPTY_DRAFT } from "../src/model/draft";
import { applyOps } from "../src/model/writes";
import { Session } from "../src/sync/session";
import { snapshot, switchboard } from "./support";

const LIMITS = { message_bytes: 4 << 20, runes: 20_000 };

/** A page in a room whose server does what the test says, when it says so. */
export function join({ role = "editor", limits = LIMITS, store = undefined } = {}) {
  const { lines, dial } = switchboard();
  const ticket = { key: "k", name: "Wren", room: "room", token: "token" };
  const session = new Session(ticket, dial, async (order) => order, store);
  const [refusals, notices] = [[], []];
  session.refusals.listen((reason) => refusals.push(reason));
  for (const news of [session.notices, session.warnings]) news.listen((text) => notices.push(text));
  const room = { draft: EMPTY_DRAFT, revision: 0, applied: {} };

  const admit = (changes = {}, welcome = {}) => {
    const line = lines.at(-1);
    line.edits = () => line.heard.filter(({ type }) => type === "edit");
    line.landed = 0;
    line.opened();
    line.say({ type: "welcome", role, limits, links: { edit: "token", watch: "w" }, ...welcome });
    line.say(snapshot(changes));
    return line;
  };
  const confirm = (edit) => {
    room.draft = applyOps(room.draft, edit.ops);
    room.applied[edit.id.stream] = edit.id.seq;
    room.revision++;
    if (!session.online.value) return;
    lines.at(-1).say({ type: "edits", era: "era", revision: room.revision, edits: [edit] });
  };
  return {
    session,
    lines,
    line: admit(),
    admit,
    refusals,
    notices,
    runes: () => [...session.draft.value.runes.keys()].sort(),
    /** Lets the pause pass, and shows the room as it is by then. */
    reconnect(welcome = {}) {
      for (const count = lines.length; lines.length === count; ) vi.advanceTimersToNextTimer();
      const { runes, threads } = room.draft;
      const design = { runes: Object.fromEntries(runes), threads: [...threads.values()] };
      return admit({ design, applied: room.applied, revision: room.revision }, welcome);
    },
    /** Applies the next edits that the page has sent. */
    land(count = Infinity) {
      const line = lines.at(-1);
      for (let left = count; left > 0 && line.landed < line.edits().length; left--) {
        confirm(line.edits()[line.landed++]);
      }
    },
    friend(...ops) {
      const id = { stream: "friend", seq: room.revision + 1 };
      confirm({ id, level: "first", design: "main", ops });
    },
  };
}
