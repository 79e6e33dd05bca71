import { useSignal } from "@preact/signals";
import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Table } from "../../app/table";
import { type Box, contains, distance, grow, type Vec } from "../../model/vec";
import type { Lesson } from "../../protocol/generated";
import { ActionButton } from "../action-button";
import { clearTheWay, type Sighting, sight, stoneBoxes } from "./landmarks";
import { middleOf, nearestIn, placeCard } from "./placing";

/** What a card keeps off if it can. */
const SPARED =
  ".top-bar, .palette, .zoom, .floating, .goal, .verdict, .help, .hint-card, .ending, .map-pane .surface, .run-controls";

interface Props {
  table: Table;
  lesson: Lesson;
}

interface Layout {
  readonly point?: Sighting;
  readonly to?: Sighting;
  readonly card: Box;
}

function layOut({ table, lesson }: Props, card: HTMLElement): Layout {
  const point = lesson.point ? sight(table, lesson.point) : undefined;
  const end = lesson.to ? sight(table, lesson.to) : undefined;
  // A drag needs both of its ends in view.
  const detour = [point, end].find((it) => it?.isDetour);
  const marks = (detour ? [detour] : [point, point && end]).filter((it) => it !== undefined);
  const spared = Array.from(document.querySelectorAll(SPARED), (it) => it.getBoundingClientRect());
  const size = { x: card.offsetWidth, y: card.offsetHeight };
  const boxes = marks.map(({ box }) => box);
  return {
    point: marks[0],
    to: marks[1],
    card: placeCard(boxes, size, { x: innerWidth, y: innerHeight }, spared, stoneBoxes(table)),
  };
}

/** Measured at every frame, since anything may move a landmark, and drawn only when it differs. */
function useLayout(props: Props, card: RefObject<HTMLElement | null>): Layout | undefined {
  const layout = useSignal<Layout | undefined>(undefined);
  useLayoutEffect(() => {
    let [frame, known] = [0, ""];
    let revealed: Element | undefined;
    const measure = (): void => {
      frame = requestAnimationFrame(measure);
      if (!card.current) return;
      const found = layOut(props, card.current);
      if (found.point?.element !== revealed) {
        revealed = found.point?.element;
        revealed?.scrollIntoView({ block: "nearest", inline: "nearest" });
      }
      const seen = JSON.stringify([found.point?.box, found.to?.box, found.card]);
      if (seen !== known) layout.value = found;
      known = seen;
    };
    measure();
    return () => cancelAnimationFrame(frame);
  }, [props.lesson]);
  return layout.value;
}

/** The loom's prompts lie in the browser's top layer, where the latest to be shown is uppermost. */
function useTopLayer({ loom }: Table): RefObject<HTMLDivElement | null> {
  const sheet = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    sheet.current?.showPopover();
    const frame = requestAnimationFrame(() => {
      sheet.current?.hidePopover();
      sheet.current?.showPopover();
    });
    return () => cancelAnimationFrame(frame);
  }, [loom.editor.prompt.value]);
  return sheet;
}

function useClick({ table, lesson: { until, point } }: Props): void {
  useLayoutEffect(() => {
    if (until.type !== "clicked" || !point) return undefined;
    const clicked = ({ target, clientX: x, clientY: y }: MouseEvent): void => {
      const seen = sight(table, point);
      if (!seen || seen.isDetour || !(target instanceof Node)) return;
      // A key's click has no position.
      if (seen.element?.contains(target) ?? contains(seen.box, { x, y })) table.guide.nextLesson();
    };
    addEventListener("click", clicked, true);
    return () => removeEventListener("click", clicked, true);
  }, [until, point]);
}

function Ring({ sighting, name }: { sighting: Sighting; name: string }): JSX.Element {
  const { left, top, right, bottom } = grow(sighting.box, sighting.isRound ? 0 : 2);
  const [width, height] = [right - left, bottom - top];
  const rx = sighting.isRound ? width / 2 : 10;
  return <rect class={`ring ${name}`} x={left} y={top} width={width} height={height} rx={rx} />;
}

/** Where the line from the middle of a ring towards `other` leaves it. */
function rimOf({ box, isRound }: Sighting, other: Vec): Vec {
  if (!isRound) return nearestIn(grow(box, 6), other);
  const middle = middleOf(box);
  const share = ((box.right - box.left) / 2 + 4) / Math.max(1, distance(middle, other));
  return { x: middle.x + (other.x - middle.x) * share, y: middle.y + (other.y - middle.y) * share };
}

function Arrow({ point, to, card }: Layout & { point: Sighting }): JSX.Element | null {
  const end = to ?? point;
  const from = to ? rimOf(point, middleOf(to.box)) : nearestIn(card, middleOf(end.box));
  const tip = rimOf(end, from);
  if (distance(from, tip) < 16) return null;
  const [across, down] = [tip.x - from.x, tip.y - from.y];
  const bend = `${across / 2 + down / 8} ${down / 2 - across / 8}`;
  return (
    <path
      class={to ? "arrow drag" : "arrow"}
      d={`M${from.x} ${from.y}q${bend} ${across} ${down}`}
      marker-end="url(#arrowhead)"
    />
  );
}

function LessonView(props: Props): JSX.Element {
  const { table, lesson } = props;
  const { guide } = table;
  const card = useRef<HTMLElement>(null);
  const sheet = useTopLayer(table);
  const layout = useLayout(props, card);
  useClick(props);
  useLayoutEffect(() => clearTheWay(table, lesson), [lesson]);
  const [number, count] = [(guide.index.value ?? 0) + 1, guide.lessons.value.length];
  // Nobody is left waiting to click on what is not there, or to work for a star under a card.
  const { type } = lesson.until;
  const mayPass = guide.isReady.value || type === "gold" || (type === "clicked" && !layout?.point);
  const isAside = !!table.popover.value && !layout?.point?.element?.closest(".popover");
  return (
    <div class={`tutorial ${isAside ? "aside" : ""}`} popover="manual" ref={sheet}>
      <svg aria-hidden="true">
        <marker
          id="arrowhead"
          viewBox="0 0 10 10"
          refX="7"
          refY="5"
          markerWidth="4.5"
          markerHeight="4.5"
          orient="auto"
        >
          <path d="M0 0l10 5-10 5 2-5z" />
        </marker>
        {layout?.point && <Ring key={number} sighting={layout.point} name="point" />}
        {layout?.to && <Ring sighting={layout.to} name="to" />}
        {layout?.point && <Arrow {...layout} point={layout.point} />}
      </svg>
      <section
        class="lesson"
        aria-label="Tutorial"
        ref={card}
        style={{ translate: `${layout?.card.left ?? 0}px ${layout?.card.top ?? 0}px` }}
      >
        <p role="status">{lesson.say}</p>
        <div class="row">
          <small>
            {number} of {count}
          </small>
          {(number < count || !mayPass) && (
            <ActionButton
              table={table}
              id="tutorial"
              icon="close"
              label="Skip the tutorial"
              class="button"
            >
              Skip
            </ActionButton>
          )}
          {mayPass && (
            <button type="button" class="button primary" onClick={() => guide.nextLesson()}>
              {number < count ? "Next" : "Got it"}
            </button>
          )}
        </div>
      </section>
    </div>
  );
}

/** Lies over the whole page, and takes no input but on its own buttons. */
export function Tutorial({ table }: { table: Table }): JSX.Element | null {
  const lesson = table.guide.lesson.value;
  if (!lesson || table.dialog.value) return null;
  return <LessonView table={table} lesson={lesson} />;
}
