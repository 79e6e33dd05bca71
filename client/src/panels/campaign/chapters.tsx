import type { Signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { showsTutorials, unlocksAll } from "../../app/memory";
import { type Chapter, chaptersOf, type Stop } from "../../model/campaign";
import { Icon } from "../icon";

function Heading({ name, stops }: Chapter): JSX.Element {
  const golds = stops.filter(({ standing }) => standing?.gold).length;
  const most = stops.filter(({ level }) => !level.sandbox).length;
  return (
    <h3>
      {name ?? "Free play"}
      {name && most > 0 && (
        <small class="honours" role="img" aria-label={`${golds} of ${most} gold stars`}>
          <Icon name="star" />
          {golds}/{most}
        </small>
      )}
    </h3>
  );
}

interface Props {
  stops: readonly Stop[];
  /** Of each chapter's list. */
  class: string;
  children: (stop: Stop) => ComponentChildren;
}

/** A world with no campaign is one plain list. */
export function Chapters({ stops, children: show, ...props }: Props): JSX.Element {
  const hasCampaign = stops.some(({ number }) => number);
  return (
    <>
      {chaptersOf(stops).map((chapter) => (
        <div class="chapter" key={chapter.stops[0]?.level.id}>
          {hasCampaign && <Heading {...chapter} />}
          <ol class={props.class}>
            {chapter.stops.map((stop) => (
              <li key={stop.level.id}>{show(stop)}</li>
            ))}
          </ol>
        </div>
      ))}
    </>
  );
}

function Preference({ of, label }: { of: Signal<boolean>; label: string }): JSX.Element {
  return (
    <label class="row">
      <input
        type="checkbox"
        checked={of.value}
        onChange={({ currentTarget }) => {
          of.value = currentTarget.checked;
        }}
      />
      {label}
    </label>
  );
}

export function CampaignPreferences({ stops }: { stops: readonly Stop[] }): JSX.Element | null {
  if (!stops.some(({ number }) => number)) return null;
  return (
    <div class="campaign-preferences">
      <Preference of={unlocksAll} label="Unlock all levels" />
      <Preference of={showsTutorials} label="Show tutorials" />
    </div>
  );
}
