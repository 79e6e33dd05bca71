import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useId, useRef } from "preact/hooks";
import { account, linkKey, shareName } from "../../app/account";
import { playerKey, playerName } from "../../app/memory";
import { toast } from "../../app/toasts";
import { messageOf, sentence } from "../../model/wording";
import { CopyButton } from "../copy-button";

/** In fours, to be read off one screen and typed into another. */
function grouped(key: string): string {
  return key.replace(/.{4}(?!$)/g, "$& ");
}

/** Hidden until it is asked for, since a screen may be shared. */
function OwnKey(): JSX.Element {
  const [id, input, isShown] = [useId(), useRef<HTMLInputElement>(null), useSignal(false)];
  const select = (): void => input.current?.select();
  const reveal = (): void => {
    isShown.value = true;
    shareName(playerName.value).catch((error) => toast(messageOf(error), "trouble"));
    requestAnimationFrame(() => input.current?.focus());
  };
  const key = grouped(playerKey.value);
  return (
    <div class="field">
      <label for={id}>This browser's key</label>
      <div class="row">
        <input
          id={id}
          ref={input}
          readOnly
          value={isShown.value ? key : key.replace(/\w/g, "•")}
          onFocus={select}
        />
        {isShown.value ? (
          <CopyButton text={key} select={select} />
        ) : (
          <button type="button" class="button" onClick={reveal}>
            Show
          </button>
        )}
      </div>
      <small>Keep it to yourself: whoever has it owns all that you do.</small>
    </div>
  );
}

function OtherKey(): JSX.Element {
  const [id, input] = [useId(), useRef<HTMLInputElement>(null)];
  const outcome = useSignal<{ text: string; isTrouble: boolean } | undefined>(undefined);
  const submit = async (form: HTMLFormElement): Promise<void> => {
    try {
      await linkKey(input.current?.value ?? "");
      form.reset();
      outcome.value = { text: "Both devices now share all that either has.", isTrouble: false };
    } catch (error) {
      outcome.value = { text: sentence(messageOf(error)), isTrouble: true };
    }
  };
  const isSignedIn = Boolean(account.value?.name);
  return (
    <>
      {!isSignedIn && (
        <form
          class="field"
          onSubmit={(event) => {
            event.preventDefault();
            void submit(event.currentTarget);
          }}
        >
          <label for={id}>The key of your other device</label>
          <div class="row">
            <input id={id} ref={input} required autocomplete="off" spellcheck={false} />
            <button type="submit" class="button">
              Link
            </button>
          </div>
          <small>Never enter a key that someone else gave you. Linking can't be undone.</small>
        </form>
      )}
      <p role="status" class={outcome.value?.isTrouble ? "outcome trouble" : "outcome"}>
        {outcome.value?.text}
      </p>
    </>
  );
}

export function Devices(): JSX.Element {
  return (
    <section>
      <h3>Play on another device</h3>
      <OwnKey />
      <OtherKey />
    </section>
  );
}
