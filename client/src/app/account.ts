import { signal } from "@preact/signals";
import type {
  Account,
  AccountChange,
  AccountRequest,
  Asker,
  SignInBegun,
  SignInRequest,
} from "../protocol/generated";
import { api, home } from "./address";
import { forgetPlayer, playerKey, playerName } from "./memory";
import { refreshProgress } from "./progress";

type News = "changed" | "signed-out";

/** Unknown until it has been asked for. */
export const account = signal<Account | undefined>(undefined);

// A provider may cut a pop-up off from its opener, but not from this.
const otherTabs = new BroadcastChannel("runeloom.account");
const signInPage = new URL("sign-in", home);

function take(answer: Account): void {
  account.value = answer;
  playerName.value = answer.name ?? answer.nickname ?? playerName.peek();
}

export async function refreshAccount(): Promise<void> {
  const asker: Asker = { key: playerKey.peek() };
  take(await api<Account>("account", asker));
}

async function change(change: AccountChange): Promise<Account> {
  const request: AccountRequest = { key: playerKey.peek(), change };
  return api<Account>("account/change", request);
}

function tell(news: News): void {
  otherTabs.postMessage(news);
}

/** A room's address holds its link, which is not for whoever comes next. */
function leave(): void {
  location.replace(home);
}

/** Keeps this page up with the account, as it is now and as other tabs change it. */
export function followAccount(): void {
  const refresh = (): void => void refreshAccount().catch(() => {});
  otherTabs.onmessage = ({ data }: MessageEvent<News>) => {
    // A room's unsaved edits are in the outbox, or the page asks first.
    if (data === "signed-out") return leave();
    refresh();
    refreshProgress();
  };
  refresh();
}

export async function linkKey(other: string): Promise<void> {
  take(await change({ type: "link", other: other.replace(/[\s-]/g, "") }));
  refreshProgress();
  tell("changed");
}

/** From now on, this player's name follows them to other devices. */
export async function shareName(name: string): Promise<void> {
  take(await change({ type: "rename", name }));
  tell("changed");
}

export async function renameAccount(name: string): Promise<void> {
  const known = account.peek();
  if (known?.name || known?.nickname) await shareName(name);
}

/** False if the browser blocked the pop-up. */
export function openSignIn(): boolean {
  return open(signInPage, "runeloom-sign-in", "popup,width=520,height=680") !== null;
}

/** For the pop-up. */
export async function goToProvider(): Promise<void> {
  const request: SignInRequest = { key: playerKey.peek(), back: signInPage.href };
  location.replace((await api<SignInBegun>("account/sign-in", request)).url);
}

/** For the pop-up, once the provider has sent it back. */
export async function finishSignIn(state: string, code: string): Promise<void> {
  take(await change({ type: "sign-in", state, code, name: playerName.peek() }));
  tell("changed");
}

export async function signOut(everywhere: boolean): Promise<void> {
  await change({ type: "sign-out", everywhere });
  forgetPlayer();
  tell("signed-out");
  leave();
}
