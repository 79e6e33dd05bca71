import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useId, useRef } from "preact/hooks";
import { type Door, home, roomLink } from "../../app/address";
import type { Table } from "../../app/table";
import { toast } from "../../app/toasts";
import { Icon } from "../icon";
import { Popover } from "../popover";

function Link({ label, help, link }: Record<"label" | "help" | "link", string>): JSX.Element {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const copied = useSignal(false);
  const copy = (): void => {
    input.current?.select();
    // `navigator.clipboard` is missing on plain HTTP, which is how friends on a LAN come.
    copied.value = document.execCommand("copy");
    if (!copied.value) toast("The link is selected. Copy it with Ctrl+C.");
  };
  return (
    <div class="field invite-link">
      <label for={id}>{label}</label>
      <div class="row">
        <input id={id} ref={input} readOnly value={link} onFocus={() => input.current?.select()} />
        <button type="button" class="button" onClick={copy}>
          <Icon name={copied.value ? "check" : "copy"} />
          {copied.value ? "Copied" : "Copy"}
        </button>
      </div>
      <small>{help}</small>
    </div>
  );
}

export function Invite({ table }: { table: Table }): JSX.Element | null {
  const welcome = table.room.welcome.value;
  if (!welcome) return null;
  const { base, edit, watch } = welcome.links;
  const link = (door: Door, token: string): string =>
    (base ?? home.href) + roomLink(door, welcome.room, token);
  const face = (
    <>
      <Icon name="link" />
      <span>Invite</span>
    </>
  );
  return (
    <Popover table={table} name="invite" label="Invite" class="button accent" face={face}>
      {edit && (
        <Link
          label="Link for friends"
          help="Whoever has it can edit the loom and steer the run."
          link={link("play", edit)}
        />
      )}
      <Link
        label="Link for spectators"
        help="Whoever has it can watch, and change nothing."
        link={link("watch", watch)}
      />
      {base === null && (
        <p class="caution">
          <Icon name="warning" />
          <span>
            The server listens on its own machine only, so these links can't be reached from other
            machines. Start it with <code>runeloom serve --lan</code> to let friends in.
          </span>
        </p>
      )}
    </Popover>
  );
}
