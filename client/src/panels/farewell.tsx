import type { JSX } from "preact";
import { home, isFramed } from "../app/address";
import icon from "../app/icon.svg";
import { sentence } from "../model/wording";

interface Props {
  reason: string;
  unsaved?: number;
  /** Whether the browser holds on to those. */
  isKept?: boolean;
  /** Trying again can never help. */
  isFinal?: boolean;
}

export function Farewell({ reason, unsaved = 0, isKept, isFinal }: Props): JSX.Element {
  return (
    <div class="farewell">
      <div class="card" role="alert">
        <img src={icon} alt="" width={56} height={56} />
        <h1>The way is closed</h1>
        <p>{sentence(reason)}</p>
        {unsaved > 0 && (
          <p class="trouble">
            Edits that were not saved: {unsaved}.
            {isKept &&
              !isFinal &&
              " This browser keeps them, and sends them if it is let in again."}
          </p>
        )}
        <div class="row">
          {!isFinal && (
            <button type="button" class="button" onClick={() => location.reload()}>
              Try again
            </button>
          )}
          <a class="button primary" href={home.href} target={isFramed ? "_blank" : undefined}>
            To the lobby
          </a>
        </div>
      </div>
    </div>
  );
}
