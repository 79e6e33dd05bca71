import { useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Table } from "../../app/table";
import { piecesOf } from "../../model/chat-text";
import type { ChatLine, Spot } from "../../protocol/generated";
import { lineKey } from "../../sync/chat";
import { Icon } from "../icon";
import { Avatar } from "./avatar";

const MAX_BUBBLES = 3;
/** As long as the fade in `people.css` takes to come and to end. */
const BUBBLE_MS = 7_000;
const STAND_INS = { code: "(a share code)", link: "(a link)" };

function nameOf(spot: Spot, { room, content }: Table): string {
  if (spot.type === "cell") return `cell [${spot.at.join(",\u00a0")}]`;
  const rune = spot.type === "rune" ? room.draft.value.runes.get(spot.id) : undefined;
  if (!rune) return "the loom";
  return rune.label || (content.value?.kinds.runes.get(rune.kind)?.name ?? rune.kind);
}

/** What has just been said or pointed at. */
export function Bubbles({ table }: { table: Table }): JSX.Element {
  const { room, popover, company } = table;
  const said = useSignal<readonly ChatLine[]>([]);
  useEffect(
    () =>
      room.chat.arrivals.listen((line) => {
        said.value = [...said.value, line].slice(-MAX_BUBBLES);
        setTimeout(() => {
          said.value = said.value.filter((each) => each !== line);
        }, BUBBLE_MS);
      }),
    [room],
  );
  useSignalEffect(() => {
    if (popover.value === "chat" && said.value.length > 0) said.value = [];
  });
  const you = room.welcome.value?.you;
  const beacons = room.presence.beacons.value.filter(({ person }) => person.id !== you);
  return (
    <div class="bubbles" aria-live="polite" data-part="bubbles">
      {beacons.slice(-MAX_BUBBLES).map(({ person, spot }) => (
        <p key={person.id} class="bubble" style={{ "--hue": String(person.hue) }}>
          <Avatar person={person} />
          <span>
            <bdi>{person.name}</bdi> points at {nameOf(spot, table)}
          </span>
          <button type="button" class="button" onClick={() => company.goTo(spot)}>
            <Icon name="follow" />
            Go there
          </button>
        </p>
      ))}
      {said.value.map((line) => (
        <p key={lineKey(line)} class="bubble said" style={{ "--hue": String(line.hue) }}>
          <Avatar person={line} />
          <span>
            <bdi>{line.name}</bdi>{" "}
            {piecesOf(line.text).map(({ kind, text }) =>
              kind === "words" ? text : STAND_INS[kind],
            )}
          </span>
        </p>
      ))}
    </div>
  );
}
