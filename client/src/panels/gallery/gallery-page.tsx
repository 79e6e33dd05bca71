import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { api, makeRoom } from "../../app/address";
import { EVERYTHING, type Query } from "../../app/gallery";
import type { GalleryOrder, Lobby } from "../../protocol/generated";
import { AccountButton } from "../account/account-button";
import { Brand } from "../brand";
import { Icon } from "../icon";
import { Toasts } from "../toasts";
import { Browser, ORDERS } from "./browser";
import { LevelPage } from "./level-page";
import { useAnswer, useDeed } from "./use-answer";

function wholeNumber(text: string | null): number {
  return /^\d{1,9}$/.test(text ?? "") ? Number(text) : 0;
}

function queryIn(fragment: URLSearchParams): Query {
  const order = fragment.get("order") ?? "";
  return {
    text: fragment.get("q") ?? "",
    order: Object.hasOwn(ORDERS, order) ? (order as GalleryOrder) : EVERYTHING.order,
    page: Math.max(0, wholeNumber(fragment.get("page")) - 1),
    only_mine: fragment.has("mine"),
  };
}

function fragmentOf({ text, order, page, only_mine: onlyMine }: Query): string {
  const fragment = new URLSearchParams();
  if (text) fragment.set("q", text);
  if (order !== EVERYTHING.order) fragment.set("order", order);
  if (page > 0) fragment.set("page", String(page + 1));
  if (onlyMine) fragment.set("mine", "");
  return `#${fragment}`;
}

/** In the server's first world. The lobby offers the others. */
function MakeButton({ lobby }: { lobby: Lobby | undefined }): JSX.Element {
  const [isBusy, attempt] = useDeed();
  const world = lobby?.worlds[0];
  return (
    <button
      type="button"
      class="button accent"
      disabled={!world}
      aria-busy={isBusy}
      onClick={() => world && attempt(() => makeRoom(world.id, "own-1"))}
    >
      <Icon name="paint" />
      Make a level
    </button>
  );
}

/** What it shows is all in its address, so that Back, a reload and a link all find it again. */
export function GalleryPage(): JSX.Element {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const fragment = useMemo(() => new URLSearchParams(hash.slice(1)), [hash]);
  const query = useMemo(() => queryIn(fragment), [fragment]);
  const id = wholeNumber(fragment.get("level"));
  useEffect(() => {
    document.title = "Gallery · Runeloom";
    scrollTo(0, 0);
  }, [id]);
  const { value: lobby } = useAnswer(() => api<Lobby>("lobby"), []);
  const ask = (next: Query): void => {
    history.replaceState(null, "", fragmentOf(next));
    setHash(location.hash);
  };
  return (
    <div class="gallery">
      <header>
        <Brand />
        {id > 0 && (
          <a class="button" href={fragmentOf(EVERYTHING)}>
            All levels
          </a>
        )}
        <MakeButton lobby={lobby} />
        <AccountButton />
      </header>
      <main>
        {id > 0 ? (
          <LevelPage key={id} id={id} lobby={lobby} />
        ) : (
          <Browser query={query} ask={ask} lobby={lobby} />
        )}
      </main>
      <Toasts />
    </div>
  );
}
