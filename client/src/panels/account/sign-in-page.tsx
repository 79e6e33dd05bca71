import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { account, finishSignIn, goToProvider } from "../../app/account";
import { home } from "../../app/address";
import icon from "../../app/icon.svg";
import { messageOf, sentence } from "../../model/wording";

/** Another site's link must not sign anyone in without a click. */
function wasOpenedByUs(): boolean {
  try {
    return (opener as Window | null)?.origin === origin;
  } catch {
    return false;
  }
}

/** The pop-up, on its way to the provider and on its way back. */
export function SignInPage(): JSX.Element {
  const isBusy = useSignal(false);
  const trouble = useSignal("");
  const attempt = (work: () => Promise<void>): void => {
    [isBusy.value, trouble.value] = [true, ""];
    work().catch((error) => {
      [isBusy.value, trouble.value] = [false, messageOf(error)];
    });
  };
  useEffect(() => {
    document.title = "Sign in · Runeloom";
    const answer = new URLSearchParams(location.search);
    const [state, code, error] = ["state", "code", "error"].map((name) => answer.get(name));
    history.replaceState(null, "", location.pathname);
    if (state && code) attempt(() => finishSignIn(state, code).then(() => close()));
    // Anyone can make up such an address, so the provider's own words are not shown.
    else if (error === "access_denied") trouble.value = "The sign-in was cancelled or refused.";
    else if (error) trouble.value = "The provider could not sign you in.";
    else if (wasOpenedByUs()) attempt(goToProvider);
  }, []);

  const name = account.value?.name;
  return (
    <main class="farewell">
      <div class="card">
        <img src={icon} alt="" width={56} height={56} />
        <h1>{name ? "You are signed in" : trouble.value ? "Not signed in" : "Sign in"}</h1>
        {trouble.value && <p role="alert">{sentence(trouble.value)}</p>}
        {name ? (
          <a class="button primary" href={home.href}>
            To the lobby
          </a>
        ) : isBusy.value ? (
          <p role="status">One moment…</p>
        ) : (
          <button type="button" class="button primary" onClick={() => attempt(goToProvider)}>
            {trouble.value ? "Try again" : "Continue"}
          </button>
        )}
      </div>
    </main>
  );
}
