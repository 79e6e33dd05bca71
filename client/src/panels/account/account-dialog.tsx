import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { account, openSignIn, refreshAccount, signOut } from "../../app/account";
import { hostLink } from "../../app/address";
import { progress } from "../../app/progress";
import { toast } from "../../app/toasts";
import { messageOf } from "../../model/wording";
import type { HostedRoom } from "../../protocol/generated";
import { ago } from "../ago";
import { Confirming } from "../confirming";
import { Dialog } from "../dialog";
import { Devices } from "./devices";

const BLOCKED = "The browser blocked the pop-up. Allow pop-ups for this site, and try again.";

function complain(error: unknown): void {
  toast(messageOf(error), "trouble");
}

function SignedIn({ name }: { name: string }): JSX.Element {
  const everywhere = useSignal(false);
  return (
    <>
      <p>
        Signed in as{" "}
        <strong>
          <bdi>{name}</bdi>
        </strong>
        . Your stars, rooms and published levels follow you wherever you sign in.
      </p>
      <Confirming
        label="Sign out"
        warning="This browser will forget you and your rooms' links. Your account keeps everything."
        verb="Sign out"
        confirm={() => signOut(everywhere.value).catch(complain)}
      >
        <label class="row">
          <input
            type="checkbox"
            checked={everywhere.value}
            onChange={({ currentTarget }) => {
              everywhere.value = currentTarget.checked;
            }}
          />
          Sign out on every device
        </label>
      </Confirming>
    </>
  );
}

function SignedOut({ provider }: { provider: string | undefined }): JSX.Element {
  return (
    <>
      <p>
        Your stars, rooms and published levels belong to a key in this browser. You need no account
        {provider ? ", but with one they are safe if the key is lost." : "."}
      </p>
      {provider && (
        <>
          <button
            type="button"
            class="button primary"
            onClick={() => openSignIn() || toast(BLOCKED, "trouble")}
          >
            Sign in with {provider}
          </button>
          <small>Others only ever see the name that you chose here.</small>
        </>
      )}
    </>
  );
}

function HostedRooms({ rooms }: { rooms: HostedRoom[] }): JSX.Element {
  return (
    <section>
      <h3>Rooms that you host</h3>
      <ul>
        {rooms.map(({ room, name, time }) => (
          <li key={room}>
            <a href={hostLink(room)}>
              <bdi>{name}</bdi>
              <small>{ago(time * 1000)}</small>
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function AccountDialog({ closed }: { closed: () => void }): JSX.Element {
  useEffect(() => void refreshAccount().catch(complain), []);
  const { name, provider, rooms = [] } = account.value ?? {};
  const { won, gold } = progress.value.tally;
  return (
    <Dialog title="Your account" class="account" closed={closed}>
      <section>
        <dl>
          <div>
            <dt>{won === 1 ? "level won" : "levels won"}</dt>
            <dd>{won}</dd>
          </div>
          <div>
            <dt>{gold === 1 ? "gold star" : "gold stars"}</dt>
            <dd>{gold}</dd>
          </div>
        </dl>
        {name ? <SignedIn name={name} /> : <SignedOut provider={provider ?? undefined} />}
      </section>
      <Devices />
      {rooms.length > 0 && <HostedRooms rooms={rooms} />}
    </Dialog>
  );
}
