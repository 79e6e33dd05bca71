import { useComputed, useSignal } from "@preact/signals";
import type { JSX, TargetedKeyboardEvent } from "preact";
import type { Table } from "../../app/table";
import { toast } from "../../app/toasts";
import { ActionButton } from "../action-button";

const MAX_SEED = 2 ** 32 - 1;

/** The run's seed. Typing another restarts the run with it. */
export function SeedField({ table }: { table: Table }): JSX.Element {
  const { room } = table;
  const seed = useComputed(() => String(room.run.value?.seed ?? "")).value;
  // While it has the focus it keeps its text, whatever runs start meanwhile.
  const typed = useSignal<string | undefined>(undefined);
  const onKeyDown = ({ key, currentTarget }: TargetedKeyboardEvent<HTMLInputElement>): void => {
    const text = currentTarget.value.trim();
    if (key === "Enter" && !(/^\d+$/.test(text) && Number(text) <= MAX_SEED)) {
      toast(`A seed is a whole number from 0 to ${MAX_SEED}.`, "trouble");
      return;
    }
    if (key === "Enter") room.request({ type: "restart", seed: Number(text) });
    if (key === "Enter" || key === "Escape") currentTarget.blur();
  };
  return (
    <div class="seed" data-part="seed">
      <ActionButton table={table} id="reseed" icon="dice" />
      <input
        aria-label="Seed"
        title="The seed. Type another, and press Enter to run it."
        inputMode="numeric"
        enterKeyHint="go"
        autoComplete="off"
        maxLength={12}
        value={typed.value ?? seed}
        onFocus={({ currentTarget }) => {
          typed.value = seed;
          currentTarget.select();
        }}
        onInput={({ currentTarget }) => {
          typed.value = currentTarget.value;
        }}
        onBlur={() => {
          typed.value = undefined;
        }}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
