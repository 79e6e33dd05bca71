import type { JSX } from "preact";
import { counted } from "../../model/wording";
import type { Contest, GalleryLevel, LeaderBoard } from "../../protocol/generated";

const TITLES: Record<Contest, string> = {
  steps: "Fewest steps",
  runes: "Fewest runes",
  slowest: "Slowest win",
};
/** A few bars would each be as wide as a board. */
const FEWEST_BARS = 8;

function ruleOf(contest: Contest, { slowest_runes: cap }: GalleryLevel): string {
  if (contest === "steps") return "On average, with the gold star";
  if (contest === "runes") return "With the gold star";
  return `Steps at worst, with ${counted(cap, "rune")} at most`;
}

function figure(score: number): string {
  return score.toLocaleString("en", { notation: score < 1e9 ? "standard" : "scientific" });
}

function Bars({ board }: { board: LeaderBoard }): JSX.Element {
  const { from, width, counts } = board.histogram;
  const bars = Array.from({ length: Math.max(FEWEST_BARS, counts.length) }, (_, bar) => ({
    start: from + bar * width,
    count: counts[bar] ?? 0,
  }));
  const own = board.places.find((place) => place.is_mine)?.score;
  const ownBar = own === undefined ? undefined : bars.findLast(({ start }) => start <= own);
  const tell = ({ start, count }: (typeof bars)[number]): string =>
    `${counted(count, "player")} from ${figure(start)}`;
  const told = bars.filter(({ count }) => count > 0).map(tell);
  return (
    <div class="histogram" role="img" aria-label={told.join(", ")}>
      <div class="bars">
        {bars.map((bar) => (
          <span
            key={bar.start}
            class={bar === ownBar ? "own" : undefined}
            title={tell(bar)}
            style={{ "--share": String(bar.count / Math.max(...counts)) }}
          />
        ))}
      </div>
      <small>{figure(from)}</small>
      <small>{figure(from + (bars.length - 1) * width)}+</small>
    </div>
  );
}

function Board({ board, level }: { board: LeaderBoard; level: GalleryLevel }): JSX.Element {
  const title = TITLES[board.contest];
  return (
    <section class="leader-board" aria-label={title}>
      <h2>{title}</h2>
      <small>{ruleOf(board.contest, level)}</small>
      {board.players === 0 ? (
        <p class="nothing-here">Nobody yet. The first place is free.</p>
      ) : (
        <>
          <Bars board={board} />
          <ol>
            {board.places.map(({ rank, name, score, is_mine: isMine }, index) => (
              <li key={index} aria-current={isMine}>
                <span class="rank">{rank}</span>
                <bdi>{name}</bdi>
                <b>{figure(score)}</b>
              </li>
            ))}
          </ol>
          <small>{counted(board.players, "player")}</small>
        </>
      )}
    </section>
  );
}

export function Boards({ level }: { level: GalleryLevel }): JSX.Element {
  return (
    <>
      {level.proving > 0 && (
        <p class="caution" role="status">
          The level or its rules have changed. Being proved again:{" "}
          {counted(level.proving, "design")}.
        </p>
      )}
      <div class="leader-boards">
        {level.boards.map((board) => (
          <Board key={board.contest} board={board} level={level} />
        ))}
      </div>
    </>
  );
}
