import { useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { renameAccount } from "../app/account";
import { playerName } from "../app/memory";
import { toast } from "../app/toasts";
import { messageOf } from "../model/wording";

const MAX_NAME = 32;

function rename(name: string): void {
  playerName.value = name;
  renameAccount(name).catch((error) => toast(messageOf(error), "trouble"));
}

export function NameField(): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  // Not `value`, which would undo what is being typed whenever the page is drawn again.
  useSignalEffect(() => {
    if (field.current) field.current.value = playerName.value;
  });
  return (
    <label class="field name-field">
      <span>Your name</span>
      <input
        ref={field}
        defaultValue={playerName.peek()}
        maxLength={MAX_NAME}
        spellcheck={false}
        onChange={({ currentTarget: input }) => {
          input.value = input.value.trim() || playerName.value;
          if (input.value !== playerName.value) rename(input.value);
        }}
      />
    </label>
  );
}
