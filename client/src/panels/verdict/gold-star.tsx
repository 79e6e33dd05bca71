import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Table } from "../../app/table";
import { Icon } from "../icon";

const SPARKS = Array.from({ length: 14 }, (_, index) => index);

/** Rises over the map for a moment, when a change earns it. It hides no run, nor gives one away. */
export function GoldStar({ table: { room, guide } }: { table: Table }): JSX.Element | null {
  const isUp = useSignal(false);
  useEffect(
    () =>
      room.verdict.golds.listen(() => {
        isUp.value = !guide.objection.value && guide.lesson.value?.until.type !== "won";
      }),
    [room],
  );
  const isPlaying = useComputed(() => room.run.value?.playing && !room.run.value.failure);
  useSignalEffect(() => {
    if (isUp.value && isPlaying.value) isUp.value = false;
  });
  if (!isUp.value) return null;
  const ended = ({ target, currentTarget }: Event): void => {
    if (target === currentTarget) isUp.value = false;
  };
  return (
    <div class="gold-star" aria-hidden="true" onAnimationEnd={ended}>
      {SPARKS.map((spark) => (
        <i key={spark} style={{ "--turn": String(spark / SPARKS.length) }} />
      ))}
      <Icon name="star" />
      <p>It always wins</p>
    </div>
  );
}
