import type { JSX } from "preact";
import { toasts } from "../app/toasts";
import { sentence } from "./farewell";

export function Toasts(): JSX.Element {
  return (
    <div class="toasts" role="log">
      {toasts.value.map(({ text, tone }) => (
        <p key={text} class={`toast ${tone}`}>
          {sentence(text)}
        </p>
      ))}
    </div>
  );
}
