import type { JSX } from "preact";
import { placeFor } from "../../loom/asking";
import { cut, threadBetween, tie } from "../../loom/commands";
import { extentOf, opposite, portIn } from "../../loom/hit";
import type { Port, Stone } from "../../loom/layout";
import type { Loom } from "../../loom/loom";
import { nameOf, nameOfPort, nameOfThread, settingsOf, wayTo } from "../../loom/words";
import { threadKey } from "../../model/draft";
import { distance } from "../../model/vec";
import { Icon } from "../icon";
import { closePrompt } from "./floating";
import { matches, type Option, Picker } from "./picker";
import { runeOptions } from "./quick-add";
import { StoneIcon } from "./stone-icon";

interface Props {
  loom: Loom;
  stone: Stone;
}

const MOST_TARGETS = 50;
const MOST_NEW = 6;

/** Words that name none of its ports are taken for the other end, of a thread from the first. */
function ownPorts({ loom, stone }: Props, query: string): Option[] {
  const ports = [...stone.output, ...stone.input];
  const own = ports
    .map((port) => ({
      key: `${port.side} ${port.name}`,
      title: port.name,
      detail: port.side,
      choose() {
        loom.editor.prompt.value = { type: "link", stone, port };
      },
    }))
    .filter(({ key }) => matches(query, key));
  return own.length > 0 || !ports[0] ? own : targets({ loom, stone }, ports[0], query);
}

/** The ports that it is not tied to yet, the nearest first, and then runes that are not there yet. */
function targets({ loom, stone }: Props, start: Port, query: string): Option[] {
  const { editor } = loom;
  const [layout, content] = [editor.settled.value, editor.content.value];
  if (!portIn(layout, start)) return [];
  const far = (other: Stone): number => (other.id === stone.id ? Infinity : distance(other, stone));
  const { threads } = editor.room.draft.value;
  const [named, others] = [[] as Option[], [] as Option[]];
  for (const other of layout.resting.stones.toSorted((a, b) => far(a) - far(b))) {
    if (named.length >= MOST_TARGETS) break;
    for (const end of other[opposite(start.side)]) {
      if (threads.has(threadKey(threadBetween(start, end)))) continue;
      const title = nameOfPort(layout, end);
      const where = other.id === stone.id ? "itself" : wayTo(other, stone);
      const detail = [where, ...settingsOf(other, editor.wisps.value)].join(", ");
      if (!matches(query, title, other.kind?.name, detail)) continue;
      (matches(query, title) ? named : others).push({
        key: `${other.id} ${end.name}`,
        title,
        detail,
        icon: content && <StoneIcon content={content} kind={other.kind} />,
        sketch: { type: "thread", start, end, tied: true },
        choose() {
          closePrompt(loom);
          tie(editor, start, end);
        },
      });
    }
  }
  const [at, ties] = [placeFor(editor, start), { port: start }];
  const fresh: Option = {
    key: "new",
    title: "A new rune…",
    icon: <Icon name="plus" />,
    choose() {
      editor.prompt.value = { type: "add", at, ties };
    },
  };
  const found = [...named, ...others].slice(0, MOST_TARGETS);
  if (matches(query, fresh.title)) return [...found, fresh];
  const kinds = runeOptions(loom, query, at, ties).slice(0, MOST_NEW);
  const laid = kinds.map((kind) => ({ ...kind, key: `new ${kind.key}`, detail: "a new one" }));
  // "left" means the rune of that name sooner than some rune that lies to the left.
  const byName = [
    ...named.slice(0, MOST_TARGETS),
    ...laid.filter((it) => matches(query, it.title)),
  ];
  return [...new Set([...byName, ...found, ...laid]), fresh];
}

/** Ties a thread without a drag: first which port, if there is a choice, and then where to. */
export function LinkPicker({ port, ...props }: Props & { port?: Port }): JSX.Element {
  const { loom, stone } = props;
  const layout = loom.editor.settled.value;
  const ports = [...stone.output, ...stone.input];
  const chosen = port ?? (ports.length === 1 ? ports[0] : undefined);
  const start = chosen && (portIn(layout, chosen) ?? chosen);
  const way = start?.side === "output" ? "to" : "from";
  return (
    <Picker
      key={start ? "target" : "port"}
      loom={loom}
      anchor={extentOf(stone)}
      label={start ? `Tie ${nameOfPort(layout, start)} ${way}…` : `Which port of ${nameOf(stone)}?`}
      options={(query) => (start ? targets(props, start, query) : ownPorts(props, query))}
      lacking={layout.stones.has(stone.id) ? "No port matches." : "Someone has removed this rune."}
    />
  );
}

export function UnlinkPicker({ loom, stone }: Props): JSX.Element {
  const { editor } = loom;
  const layout = editor.settled.value;
  const own = layout.strands.filter(({ thread }) => [thread.from, thread.to].includes(stone.id));
  const options = own.map((strand): Option => {
    const { thread } = strand;
    const other = layout.stones.get(thread.from === stone.id ? thread.to : thread.from);
    return {
      key: strand.key,
      title: nameOfThread(layout, thread),
      detail: other && other.id !== stone.id ? wayTo(other, stone) : undefined,
      sketch: { type: "cut", stroke: [], strands: [strand] },
      choose() {
        closePrompt(loom);
        cut(editor, [thread]);
      },
    };
  });
  return (
    <Picker
      loom={loom}
      anchor={extentOf(stone)}
      label="Cut which thread?"
      options={(query) => options.filter(({ title, detail }) => matches(query, title, detail))}
      lacking={own.length > 0 ? "No thread matches." : "It has no threads."}
    />
  );
}
