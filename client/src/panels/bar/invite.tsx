import type { ComponentChildren, JSX } from "preact";
import { useId, useRef } from "preact/hooks";
import { type Door, home, roomLink } from "../../app/address";
import type { Table } from "../../app/table";
import type { LinkKind } from "../../protocol/generated";
import { Confirming } from "../confirming";
import { CopyButton } from "../copy-button";
import { Icon } from "../icon";
import { Popover } from "../popover";

interface LinkProps extends Record<"label" | "help" | "link", string> {
  children?: ComponentChildren;
}

function Link({ label, help, link, children }: LinkProps): JSX.Element {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const select = (): void => input.current?.select();
  return (
    <div class="field invite-link">
      <label for={id}>{label}</label>
      <div class="row">
        <input id={id} ref={input} readOnly value={link} onFocus={select} />
        <CopyButton text={link} select={select} />
      </div>
      <small>{help}</small>
      {children}
    </div>
  );
}

function frameAround(link: string): string {
  const address = link.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  return `<iframe src="${address}" title="Runeloom" width="960" height="540" style="border:0;max-width:100%"></iframe>`;
}

export function Invite({ table }: { table: Table }): JSX.Element | null {
  const welcome = table.room.welcome.value;
  if (!welcome) return null;
  const { base, edit, watch } = welcome.links;
  const link = (door: Door, token: string): string =>
    (base ?? home.href) + roomLink(door, welcome.room, token);
  const renewal = (kind: LinkKind, whose: string, warning: string): JSX.Element | false =>
    welcome.role === "host" && (
      <Confirming
        label={`Renew the link for ${whose}`}
        warning={`The old link will stop working. ${warning}`}
        verb="Renew"
        confirm={() => table.room.request({ type: "renew-link", link: kind })}
      />
    );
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
        >
          {renewal("edit", "friends", "Friends who are here now stay, and get the new one.")}
        </Link>
      )}
      <Link
        label="Link for spectators"
        help="Whoever has it can watch, and change nothing."
        link={link("watch", watch)}
      >
        {renewal("watch", "spectators", "Whoever is watching is sent away.")}
      </Link>
      <Link
        label="Embed in a page"
        help="Paste it into a web page's HTML. Its visitors are spectators."
        link={frameAround(link("watch", watch))}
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
