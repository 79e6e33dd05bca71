import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { levelLink, withdrawLevel } from "../../app/gallery";
import { toast } from "../../app/toasts";
import { counted, sentence } from "../../model/wording";
import type { Lobby } from "../../protocol/generated";
import { Confirming } from "../confirming";
import { Boards } from "./boards";
import { Byline, Openers, Tally } from "./card";
import { LevelPicture } from "./thumbnail";
import { useDeed, useLevel } from "./use-answer";

export function LevelPage({ id, lobby }: { id: number; lobby?: Lobby }): JSX.Element | null {
  const { value: level, failure } = useLevel(id);
  const [, attempt] = useDeed();
  useEffect(() => {
    if (level) document.title = `${level.card.name} · Gallery · Runeloom`;
  }, [level]);
  if (failure) return <h1 class="nothing-here">{sentence(failure)}</h1>;
  if (!level) return null;
  const { card, limit } = level;
  const withdraw = async (): Promise<void> => {
    await withdrawLevel(id);
    toast("The level is withdrawn.");
    location.replace("#");
  };
  return (
    <>
      <div class="exhibit">
        <LevelPicture card={card} lobby={lobby} />
        <div>
          <h1>{card.name}</h1>
          <Byline card={card} />
          {card.remix_of && (
            <small class="source">
              A remix of <a href={levelLink(card.remix_of.id)}>{card.remix_of.name}</a> by{" "}
              <bdi>{card.remix_of.author}</bdi>
            </small>
          )}
          {card.goal && <p>{card.goal}</p>}
          {limit !== null && <small>Gold takes a win within {counted(limit, "step")}.</small>}
          <Tally card={card} />
          <div class="row">
            <Openers card={card} class="primary" />
          </div>
          {card.is_mine && (
            <Confirming
              label="Withdraw this level"
              warning="It leaves the gallery for good, with everybody's scores. Rooms keep their copies."
              verb="Withdraw"
              confirm={() => attempt(withdraw)}
            />
          )}
        </div>
      </div>
      <Boards level={level} />
    </>
  );
}
