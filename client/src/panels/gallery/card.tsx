import type { JSX } from "preact";
import { levelLink, openLevel } from "../../app/gallery";
import { counted } from "../../model/wording";
import type { GalleryCard, Lobby } from "../../protocol/generated";
import { ago } from "../ago";
import { Icon } from "../icon";
import { LevelPicture } from "./thumbnail";
import { useDeed } from "./use-answer";

export function Byline({ card }: { card: GalleryCard }): JSX.Element {
  return (
    <small class="byline">
      by <bdi>{card.author}</bdi> · {ago(card.published * 1000)}
      {card.remix_of && " · remix"}
    </small>
  );
}

export function Tally({ card }: { card: GalleryCard }): JSX.Element {
  return (
    <small class={`solvers ${card.solvers > 0 ? "solved" : ""}`}>
      <Icon name="star" />
      {card.solvers > 0 ? counted(card.solvers, "solver") : "No gold yet"}
      {card.plays > 0 && ` · ${counted(card.plays, "play")}`}
    </small>
  );
}

export function Openers({ card, class: look }: { card: GalleryCard; class: string }): JSX.Element {
  const [isBusy, attempt] = useDeed();
  const verb = card.is_mine ? "Edit" : "Remix";
  return (
    <>
      <button
        type="button"
        class={`button ${look}`}
        aria-label={`Play ${card.name}`}
        aria-busy={isBusy}
        onClick={() => attempt(() => openLevel(card.id, false))}
      >
        <Icon name="play" />
        Play
      </button>
      <button
        type="button"
        class="button"
        aria-label={`${verb} ${card.name}`}
        aria-busy={isBusy}
        onClick={() => attempt(() => openLevel(card.id, true))}
      >
        <Icon name={card.is_mine ? "rename" : "fork"} />
        {verb}
      </button>
    </>
  );
}

interface Props {
  cards: readonly GalleryCard[];
  lobby: Lobby | undefined;
}

export function Cards({ cards, lobby }: Props): JSX.Element {
  return (
    <ol class="gallery-cards">
      {cards.map((card) => (
        <li key={card.id}>
          <a href={levelLink(card.id)}>
            <LevelPicture card={card} lobby={lobby} />
            <strong>{card.name}</strong>
            <Byline card={card} />
            <Tally card={card} />
          </a>
          <div class="row">
            <Openers card={card} class="accent" />
          </div>
        </li>
      ))}
    </ol>
  );
}
