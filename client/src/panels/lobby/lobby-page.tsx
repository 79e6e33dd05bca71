import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { makeRoom, resumeAt } from "../../app/address";
import { messageOf, sentence } from "../../model/wording";
import type { LevelId, WorldId } from "../../protocol/generated";
import { AccountButton } from "../account/account-button";
import { Brand } from "../brand";
import { GalleryShelf } from "../gallery/shelf";
import { Icon } from "../icon";
import { NameField } from "../name-field";
import { Continue } from "./continue";
import forest from "./forest.svg";
import { ListedRooms } from "./listed-rooms";
import { LiveSandbox } from "./live-sandbox";
import { RecentRooms } from "./recent-rooms";
import { useLobby } from "./use-lobby";
import weave from "./weave.svg";
import { WorldShelf } from "./world-shelf";

export function LobbyPage(): JSX.Element {
  const { lobby, failure } = useLobby();
  const trouble = useSignal<string | undefined>(undefined);
  const making = useSignal(false);
  const fail = (error: unknown): void => {
    trouble.value = messageOf(error);
  };

  const go = async (there: () => Promise<void>): Promise<void> => {
    if (making.value) return;
    making.value = true;
    await there().catch(fail);
    making.value = false;
  };
  const make = (world: WorldId, level?: LevelId): unknown => go(() => makeRoom(world, level));
  const resume = (world: WorldId, level: LevelId): unknown => go(() => resumeAt(world, level));

  const complaint = failure ?? trouble.value;
  const first = lobby?.worlds[0];
  return (
    <div class="lobby">
      <div class="hero">
        <img class="forest" src={forest} alt="" />
        <header>
          <Brand />
          <a class="button gallery-link" href="gallery">
            Gallery
          </a>
          <NameField />
          <AccountButton />
        </header>
        <div class="pitch">
          <div>
            <h1>
              Weave a mind
              <br />
              for a little <em>wisp</em>
            </h1>
            <p>
              You never steer it. Lay runes on the loom with your friends, join them with threads,
              and watch it find its own way through the night forest.
            </p>
            {first && <Continue world={first} resume={resume} fail={fail} />}
            <button
              type="button"
              class="button primary large"
              disabled={!first}
              onClick={() => first && make(first.id)}
            >
              Make a room
              <Icon name="onward" />
            </button>
          </div>
          {first?.sandbox ? (
            <LiveSandbox
              sandbox={first.sandbox}
              makeRoom={() => make(first.id, first.sandbox?.level)}
            />
          ) : (
            <img
              src={weave}
              alt=""
              width={520}
              height={300}
              style={{ visibility: first ? "visible" : "hidden" }}
            />
          )}
        </div>
      </div>
      <main>
        <RecentRooms />
        {lobby && <ListedRooms lobby={lobby} />}
        {lobby?.worlds.map((world) => (
          <WorldShelf
            key={world.id}
            world={world}
            makeRoom={make}
            resume={resume}
            isFirst={world === first}
            fail={fail}
          />
        ))}
        {lobby && <GalleryShelf lobby={lobby} />}
        {lobby?.base === null && (
          <p class="note">
            This server can't be reached from other machines. Start it with{" "}
            <code>runeloom serve --lan</code> to let friends in.
          </p>
        )}
      </main>
      <div class="toasts" role="alert">
        {complaint && <p class="toast trouble">{sentence(complaint)}</p>}
      </div>
    </div>
  );
}
