import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { toast } from "../app/toasts";
import { Icon } from "./icon";

interface Props {
  text: string;
  /** Selects the text where it is shown. */
  select: () => void;
}

export function CopyButton({ text, select }: Props): JSX.Element {
  const copied = useSignal("");
  const copy = (): void => {
    select();
    // `navigator.clipboard` is missing on plain HTTP, which is how friends on a LAN come.
    if (document.execCommand("copy")) copied.value = text;
    else toast("It is selected. Copy it with Ctrl+C.");
  };
  return (
    <button type="button" class="button" onClick={copy}>
      <Icon name={copied.value === text ? "check" : "copy"} />
      {copied.value === text ? "Copied" : "Copy"}
    </button>
  );
}
