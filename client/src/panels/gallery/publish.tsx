import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { api, home } from "../../app/address";
import {
  EVERYTHING,
  levelLink,
  publishLevel,
  remixedLevel,
  searchGallery,
  viewLevel,
} from "../../app/gallery";
import type { Table } from "../../app/table";
import { designOf, overlayOf, tidyNote } from "../../model/draft";
import { MAX_GOAL, MAX_LEVEL_NAME } from "../../model/made";
import { messageOf, sentence } from "../../model/wording";
import type { GalleryCard, LevelId, Lobby } from "../../protocol/generated";
import { ActionButton } from "../action-button";
import { CopyButton } from "../copy-button";
import { Dialog } from "../dialog";
import { Icon } from "../icon";
import { NameField } from "../name-field";
import { LevelPicture } from "./thumbnail";
import { useAnswer, useDeed } from "./use-answer";

export function PublishButton({ table }: { table: Table }): JSX.Element {
  return (
    <ActionButton table={table} id="publish" icon="upload" class="button primary">
      Publish
    </ActionButton>
  );
}

/** What this page has published each of its room's levels as, so that a second try replaces it. */
const publishedAs = new Map<LevelId, number>();

async function ownLevels(): Promise<GalleryCard[]> {
  const cards: GalleryCard[] = [];
  for (let page = 0, pages = 1; page < pages; page++) {
    const found = await searchGallery({ ...EVERYTHING, only_mine: true, page });
    cards.push(...found.levels);
    pages = found.pages;
  }
  return cards;
}

async function originalOf(level: LevelId): Promise<GalleryCard | undefined> {
  const id = remixedLevel(level);
  return id ? (await viewLevel(id)).card : undefined;
}

/** What the server could be shown of the level being won. */
function evidence({ room, ending, guide }: Table): { isEnough: boolean; words: string } {
  if (guide.objection.value) return { isEnough: false, words: sentence(guide.objection.value) };
  const isProving = room.verdict.proving.value !== null;
  if (!isProving && room.verdict.report.value?.gold) {
    return { isEnough: true, words: "Your design earns gold, and will open the leader boards." };
  }
  if (ending.value?.outcome === "won" && room.run.value?.changed) {
    return { isEnough: false, words: "This run was changed on the way. Win one from the start." };
  }
  if (ending.value?.outcome === "won") {
    return { isEnough: true, words: "This run is won. The server will replay it." };
  }
  const words = isProving
    ? "Your design is still being proved…"
    : "First show that the level can be won: weave a design that earns gold, or play a run to a win.";
  return { isEnough: false, words };
}

function Form({ table, done }: { table: Table; done: (card: GalleryCard) => void }): JSX.Element {
  const { room } = table;
  const { value: own } = useAnswer(ownLevels, []);
  const [choice, choose] = useState<number>();
  const [isBusy, attempt] = useDeed();
  const { plan } = room.draft.value;
  const [typed, setTyped] = useState<{ name?: string; goal?: string }>({});
  const [refusal, setRefusal] = useState<string>();
  const here = room.level.value;
  const source = own?.find(({ id }) => id === (publishedAs.get(here) ?? remixedLevel(here)));
  const replaced = choice ?? source?.id ?? 0;
  const original = useAnswer(() => originalOf(here), [here]).value;
  const isNamesake = original?.name === plan.name && !original.is_mine;
  const { name = isNamesake ? `${plan.name} (remix)` : plan.name, goal = plan.goal } = typed;
  const title = tidyNote(name, MAX_LEVEL_NAME);
  const { isEnough, words } = evidence(table);
  const publish = async (): Promise<void> => {
    const { maker } = table.map.editor;
    setRefusal(undefined);
    maker.set("name", title);
    maker.set("goal", tidyNote(goal, MAX_GOAL));
    const seed = table.ending.value?.outcome === "won" ? (room.run.value?.seed ?? null) : null;
    const [overlay, design] = [overlayOf(room.draft.value), designOf(room.draft.value)];
    const world = room.welcome.value?.world ?? "";
    const made = { world, overlay, design, seed, remix_of: remixedLevel(here) ?? null };
    const { card } = await publishLevel(made, replaced || undefined);
    publishedAs.set(here, card.id);
    done(card);
  };
  return (
    <div class="publishing">
      <p>
        Anyone on this server will be able to play and remix it. Your design is shown to nobody
        else.
      </p>
      <p class={isEnough ? "evidence" : "caution"} role="status">
        <Icon name={isEnough ? "check" : "warning"} />
        {words}
      </p>
      {plan.limit === null && (
        <p class="caution">
          <Icon name="warning" />
          It has no step limit, so even a random walk may earn gold. Set one in Details.
        </p>
      )}
      <label class="field">
        <span>Name of the level</span>
        <input
          required
          autocomplete="off"
          placeholder="It needs one to be published"
          maxLength={MAX_LEVEL_NAME}
          value={name}
          onInput={({ currentTarget }) => setTyped({ ...typed, name: currentTarget.value })}
        />
      </label>
      <label class="field">
        <span>Goal of the level</span>
        <textarea
          rows={2}
          placeholder="Without one, players must guess what to do"
          maxLength={MAX_GOAL}
          value={goal}
          onInput={({ currentTarget }) => setTyped({ ...typed, goal: currentTarget.value })}
        />
      </label>
      <NameField />
      {!!own?.length && (
        <label class="field">
          <span>Publish it</span>
          <select value={replaced} onChange={(event) => choose(Number(event.currentTarget.value))}>
            <option value={0}>As a new level</option>
            {own.map((card) => (
              <option key={card.id} value={card.id}>
                In place of {card.name} (no. {card.id})
              </option>
            ))}
          </select>
          {replaced > 0 && <small>If it plays differently, its scores are proved again.</small>}
        </label>
      )}
      {refusal && (
        <p class="caution" role="alert">
          <Icon name="warning" />
          {refusal}
        </p>
      )}
      <button
        type="button"
        class="button primary"
        disabled={!isEnough || !own || !title}
        aria-busy={isBusy}
        onClick={() =>
          attempt(() => publish().catch((error) => setRefusal(sentence(messageOf(error)))))
        }
      >
        {isBusy ? "Proving…" : replaced ? "Replace the level" : "Publish to the gallery"}
      </button>
    </div>
  );
}

function Published({ card }: { card: GalleryCard }): JSX.Element {
  const { value: lobby } = useAnswer(() => api<Lobby>("lobby"), []);
  const field = useRef<HTMLInputElement>(null);
  const link = new URL(levelLink(card.id), lobby?.base ?? home).href;
  return (
    <div class="publishing">
      <LevelPicture card={card} lobby={lobby} />
      <p class="evidence" role="status">
        <Icon name="check" />
        {card.name} is in the gallery.
      </p>
      <div class="row">
        <input ref={field} readOnly aria-label="Link to the level" value={link} />
        <CopyButton text={link} select={() => field.current?.select()} />
      </div>
      <a class="button primary" href={levelLink(card.id)}>
        See it in the gallery
        <Icon name="onward" />
      </a>
    </div>
  );
}

export function PublishDialog({ table }: { table: Table }): JSX.Element {
  const [card, setCard] = useState<GalleryCard>();
  const closed = (): void => {
    table.dialog.value = undefined;
  };
  return (
    <Dialog title="Publish this level" class="gallery-dialog slim" closed={closed}>
      {card ? <Published card={card} /> : <Form table={table} done={setCard} />}
    </Dialog>
  );
}
