import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Query, searchGallery } from "../../app/gallery";
import { counted, sentence } from "../../model/wording";
import type { GalleryOrder, GalleryPage, Lobby } from "../../protocol/generated";
import { Icon } from "../icon";
import { Cards } from "./card";
import { useAnswer } from "./use-answer";

export const ORDERS: Record<GalleryOrder, string> = {
  newest: "Newest",
  "most-played": "Most played",
  "most-solved": "Most solved",
  "least-solved": "Least solved",
  name: "By name",
};
const TYPING_MS = 200;

interface Props {
  query: Query;
  ask: (query: Query) => void;
  lobby: Lobby | undefined;
}

function Filters({ query, ask }: Omit<Props, "lobby">): JSX.Element {
  const [typed, setTyped] = useState(query.text);
  const narrow = (change: Partial<Query>): void => ask({ ...query, ...change, page: 0 });
  useEffect(() => setTyped(query.text), [query.text]);
  useEffect(() => {
    if (typed === query.text) return undefined;
    const timer = setTimeout(() => narrow({ text: typed }), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed, query]);
  return (
    <search class="gallery-filters">
      <input
        type="search"
        aria-label="Search the gallery"
        placeholder="Search by name, goal or author"
        maxLength={200}
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <select
        aria-label="Order"
        value={query.order}
        onChange={({ currentTarget }) => narrow({ order: currentTarget.value as GalleryOrder })}
      >
        {Object.entries(ORDERS).map(([order, label]) => (
          <option key={order} value={order}>
            {label}
          </option>
        ))}
      </select>
      <label class="row">
        <input
          type="checkbox"
          checked={query.only_mine}
          onChange={({ currentTarget }) => narrow({ only_mine: currentTarget.checked })}
        />
        Only mine
      </label>
    </search>
  );
}

function Pager({ found, turn }: { found: GalleryPage; turn: (page: number) => void }): JSX.Element {
  const { page, pages } = found;
  return (
    <nav class="pager" aria-label="Pages">
      <button type="button" class="button" disabled={page === 0} onClick={() => turn(page - 1)}>
        Previous
      </button>
      Page {page + 1} of {pages}
      <button
        type="button"
        class="button"
        disabled={page + 1 === pages}
        onClick={() => turn(page + 1)}
      >
        Next
        <Icon name="onward" />
      </button>
    </nav>
  );
}

export function Browser({ query, ask, lobby }: Props): JSX.Element {
  const { value: found, failure } = useAnswer(() => searchGallery(query), [JSON.stringify(query)]);
  const turn = (page: number): void => {
    ask({ ...query, page });
    scrollTo(0, 0);
  };
  return (
    <>
      <div class="gallery-title">
        <h1>Gallery</h1>
        <small role="status">{found && counted(found.found, "level")}</small>
        <Filters query={query} ask={ask} />
      </div>
      {failure && (
        <p class="nothing-here trouble" role="alert">
          {sentence(failure)}
        </p>
      )}
      {found?.found === 0 && (
        <p class="nothing-here">
          {query.text ? "No level has those words." : "Nothing is published here yet."} Make a
          level, win it, and publish it.
        </p>
      )}
      {found && <Cards cards={found.levels} lobby={lobby} />}
      {found && found.pages > 1 && <Pager found={found} turn={turn} />}
    </>
  );
}
