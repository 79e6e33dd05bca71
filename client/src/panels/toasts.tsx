import type { JSX } from "preact";
import { putAway, toasts } from "../app/toasts";
import { sentence } from "../model/wording";

export function Toasts(): JSX.Element {
  return (
    <div class="toasts" role="log">
      {toasts.value.map((shown) => (
        <p key={shown.text} class={`toast ${shown.tone}`}>
          {sentence(shown.text)}
          {shown.tone === "lasting" && (
            <button type="button" class="button" onClick={() => putAway(shown)}>
              Got it
            </button>
          )}
        </p>
      ))}
    </div>
  );
}
