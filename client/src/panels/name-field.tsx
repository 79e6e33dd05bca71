import type { JSX } from "preact";
import { playerName } from "../app/memory";

const MAX_NAME = 32;

export function NameField({ rename }: { rename: (name: string) => void }): JSX.Element {
  return (
    <label class="field name-field">
      <span>Your name</span>
      <input
        defaultValue={playerName.value}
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
