import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ACTIONS, type ActionId, isEnabled } from "../../app/actions";
import { keyName } from "../../app/keys";
import type { Table } from "../../app/table";
import { MAX_TAB_NAME } from "../../app/tabs";
import type { Tab } from "../../protocol/generated";
import { ActionButton } from "../action-button";
import { Icon, type IconName } from "../icon";
import { Popover } from "../popover";
import { FileDrop } from "../share/file-drop";
import { NameInput } from "../share/name-input";
import { SharePanel } from "../share/share-panel";

const MENU: readonly [ActionId, IconName, string][] = [
  ["renameDesign", "rename", "Rename"],
  ["duplicateDesign", "copy", "Duplicate"],
  ["deleteDesign", "trash", "Delete"],
];

function TabButton({ table, tab }: { table: Table; tab: Tab }): JSX.Element {
  const { room, tabs, loom } = table;
  const isOpen = tabs.open.value?.id === tab.id;
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const strip = button.current?.parentElement;
    if (!isOpen || !strip) return undefined;
    const observer = new ResizeObserver(() =>
      button.current?.scrollIntoView({ block: "nearest", inline: "nearest" }),
    );
    observer.observe(strip);
    return () => observer.disconnect();
  }, [isOpen]);
  if (tabs.renaming.value === tab.id) {
    const done = (name: string | undefined, byKey: boolean): void => {
      tabs.renaming.value = undefined;
      if (name) tabs.rename(tab.id, name);
      if (byKey) loom.host?.focus();
    };
    return <NameInput label="Design's name" name={tab.name} maxLength={MAX_TAB_NAME} done={done} />;
  }
  return (
    <button
      type="button"
      ref={button}
      class="tab"
      aria-current={isOpen}
      title={isOpen ? "Double-click to rename" : "Open it for the whole room"}
      disabled={!isOpen && !room.online.value}
      onClick={({ detail: clicks }) => {
        // After a click, Space should play and pause.
        if (clicks > 0) loom.host?.focus();
        tabs.turnTo(tab.id);
      }}
      onDblClick={() => {
        if (room.online.value) tabs.renaming.value = tab.id;
      }}
    >
      <bdi>{tab.name}</bdi>
    </button>
  );
}

/** It lists the other designs too, since the strip may not have room for them all. */
function TabMenu({ table }: { table: Table }): JSX.Element {
  const { room, tabs } = table;
  const face = <Icon name="down" />;
  const others = room.tabs.value.filter(({ id }) => id !== tabs.open.value?.id);
  const closing = (deed: () => void) => (): void => {
    table.popover.value = undefined;
    table.loom.host?.focus();
    deed();
  };
  return (
    <Popover table={table} name="design" label="This design" class="tool" face={face}>
      {MENU.map(([id, icon, word]) => (
        <button
          key={id}
          type="button"
          data-action={id}
          aria-label={word}
          disabled={!isEnabled(ACTIONS[id], table)}
          onClick={closing(() => ACTIONS[id].run(table))}
        >
          <Icon name={icon} />
          {word}
          <kbd>{keyName(ACTIONS[id])}</kbd>
        </button>
      ))}
      {others.length > 0 && <hr />}
      {others.map(({ id, name }) => (
        <button
          key={id}
          type="button"
          disabled={!room.online.value}
          onClick={closing(() => tabs.turnTo(id))}
        >
          <Icon name="onward" />
          <bdi>{name}</bdi>
        </button>
      ))}
    </Popover>
  );
}

/** The strip along the top of the loom. A spectator is only told which design is open. */
export function TabStrip({ table }: { table: Table }): JSX.Element {
  const { room, tabs } = table;
  if (!room.mayEdit.value) {
    return (
      <div class="tabs watching" data-part="tabs">
        {room.tabs.value.length > 1 && <bdi class="open-name">{tabs.open.value?.name}</bdi>}
        <SharePanel table={table} />
      </div>
    );
  }
  return (
    <div class="tabs" data-part="tabs">
      <nav
        aria-label="Designs"
        onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}
      >
        {room.tabs.value.map((tab) => (
          <TabButton key={tab.id} table={table} tab={tab} />
        ))}
      </nav>
      <TabMenu table={table} />
      <ActionButton table={table} id="newDesign" icon="plus" />
      <SharePanel table={table} />
      <FileDrop table={table} />
    </div>
  );
}
