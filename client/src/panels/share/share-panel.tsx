import { useComputed, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useRef } from "preact/hooks";
import { home } from "../../app/address";
import { copyText, describe, pasteText } from "../../app/clipboard";
import { importProblem } from "../../app/design-files";
import type { Table } from "../../app/table";
import { fragmentOf } from "../../model/fragment";
import { isMade } from "../../model/made";
import { messageOf } from "../../model/wording";
import { writeCode } from "../../share/code";
import { designLink } from "../../share/link";
import { ActionButton } from "../action-button";
import { Icon } from "../icon";
import { Popover } from "../popover";
import { Problem } from "../problems";

/** Common chat programs take no longer message. */
const CHAT_LENGTH = 2_000;

function CopyField({ label, help, text }: Record<"label" | "help" | "text", string>): JSX.Element {
  const id = useId();
  const copied = useSignal("");
  const isCopied = copied.value === text;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div class="row">
        <input
          id={id}
          readOnly
          value={text}
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
        <button
          type="button"
          class="button"
          aria-describedby={`${id}-help`}
          onClick={() => {
            if (copyText(text)) copied.value = text;
          }}
        >
          <Icon name={isCopied ? "check" : "copy"} />
          {isCopied ? "Copied" : "Copy"}
        </button>
      </div>
      <small id={`${id}-help`}>{help}</small>
    </div>
  );
}

/** Worked out afresh at each edit, for as long as the panel is open. */
function Codes({ table: { room, tabs } }: { table: Table }): JSX.Element {
  const { about, code, trouble } = useComputed(() => {
    const fragment = fragmentOf(room.draft.value);
    try {
      return { about: describe(fragment), code: writeCode(fragment) };
    } catch (error) {
      return { about: describe(fragment), trouble: messageOf(error) };
    }
  }).value;
  // So that the panel's key and then Enter copy the link.
  const head = useRef<HTMLElement>(null);
  useLayoutEffect(() => head.current?.parentElement?.querySelector("button")?.focus(), []);
  const { world = "", links } = room.welcome.value ?? {};
  const link =
    code && (links?.base ?? home.href) + designLink({ world, level: room.level.value, code });
  return (
    <>
      <header ref={head}>
        <h2>
          <bdi>{tabs.open.value?.name}</bdi>
        </h2>
        <small>{about}</small>
      </header>
      {link && (
        <>
          {/* A link names its level, and a made level is known to this room alone. */}
          {!isMade(room.level.value) && (
            <CopyField
              label="Design link"
              help="Opens a copy in a new room. It gives no way into this one."
              text={link}
            />
          )}
          <CopyField label="Share code" help="Pastes onto any loom, on any server." text={code} />
        </>
      )}
      {(trouble || (link && link.length > CHAT_LENGTH)) && (
        <p class="caution">
          <Icon name="warning" />
          <span>{trouble ?? "That is too long for some chats."} Send a file instead.</span>
        </p>
      )}
    </>
  );
}

/** For a screen with no Ctrl+V. */
function PasteField({ table }: { table: Table }): JSX.Element {
  const id = useId();
  const trouble = useSignal("");
  const take = (text: string): void => {
    try {
      pasteText(table, text);
      table.popover.value = undefined;
      table.loom.host?.focus();
    } catch (error) {
      trouble.value = messageOf(error);
    }
  };
  return (
    <div class="field">
      <label for={id}>Lay a friend's code</label>
      <input
        id={id}
        placeholder="Paste a code or a link here"
        autocomplete="off"
        spellcheck={false}
        onPaste={(event) => {
          event.preventDefault();
          take(event.clipboardData?.getData("text/plain") ?? "");
        }}
        // A phone's keyboard may put the clipboard in as if it had been typed.
        onChange={({ currentTarget }) => currentTarget.value && take(currentTarget.value)}
      />
      {trouble.value && (
        <small class="trouble" role="alert">
          {trouble.value}
        </small>
      )}
    </div>
  );
}

function Files({ table }: { table: Table }): JSX.Element {
  useEffect(
    () => () => {
      importProblem.value = undefined;
    },
    [],
  );
  const button = (id: "importDesign" | "exportDesign", label: string): JSX.Element => (
    <ActionButton
      table={table}
      id={id}
      icon={id === "importDesign" ? "upload" : "download"}
      class="button"
      label={label}
    >
      {label}
    </ActionButton>
  );
  return (
    <>
      <div class="row files">
        {button("exportDesign", "Export TOML")}
        {table.room.mayEdit.value && button("importDesign", "Import a file")}
      </div>
      {importProblem.value && (
        <div class="import-problem" role="alert">
          <strong>Nothing was imported</strong>
          <ul>
            <Problem problem={importProblem.value} />
          </ul>
        </div>
      )}
    </>
  );
}

export function SharePanel({ table }: { table: Table }): JSX.Element {
  const face = (
    <>
      <Icon name="share" />
      <span>Share</span>
    </>
  );
  return (
    <Popover table={table} name="share" label="Share" class="share-button" face={face}>
      <Codes table={table} />
      {table.room.mayEdit.value && <PasteField table={table} />}
      <Files table={table} />
    </Popover>
  );
}
