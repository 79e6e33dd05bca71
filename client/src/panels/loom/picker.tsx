import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Sketch } from "../../loom/editor";
import type { Loom } from "../../loom/loom";
import type { Box } from "../../model/vec";
import { Floating } from "./floating";

export interface Option {
  readonly key: string;
  readonly title: string;
  readonly detail?: string;
  /** Shown at the foot while it is the active one. */
  readonly help?: string;
  readonly icon?: ComponentChildren;
  /** What the loom shows meanwhile. */
  readonly sketch?: Sketch;
  choose(): void;
}

interface Props {
  loom: Loom;
  anchor: Box;
  label: string;
  options: (query: string) => readonly Option[];
  /** What to say when there is none. */
  lacking: string;
  /** Its options are on their way, and an Enter waits for them. */
  isLoading?: boolean;
}

const MOST_SHOWN = 60;

export function matches(query: string, ...texts: (string | undefined)[]): boolean {
  const whole = texts.join(" ").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => whole.includes(word));
}

/** A list that typing narrows, arrows go through and Enter picks from. */
export function Picker({ loom, anchor, label, options, lacking, isLoading }: Props): JSX.Element {
  const query = useSignal("");
  // By key, so that a friend's edit to the list leaves the same one active.
  const wanted = useSignal<string | undefined>(undefined);
  const list = useRef<HTMLDivElement>(null);
  const shown = options(query.value).slice(0, MOST_SHOWN);
  const index = Math.max(
    0,
    shown.findIndex(({ key }) => key === wanted.value),
  );
  const active = shown[index];

  useLayoutEffect(() => {
    loom.editor.sketch.value = active?.sketch;
    return () => {
      loom.editor.sketch.value = undefined;
    };
  });

  const isEntered = useRef(false);
  useLayoutEffect(() => {
    if (isEntered.current && !isLoading) active?.choose();
  }, [isLoading]);

  const steer = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by) {
      const next = (index + by + shown.length) % shown.length;
      wanted.value = shown[next]?.key;
      list.current?.children[next]?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter") {
      isEntered.current = !!isLoading;
      active?.choose();
    } else return;
    event.preventDefault();
  };

  return (
    <Floating loom={loom} anchor={anchor} align="below" class="card picker">
      <input
        role="combobox"
        aria-label={label}
        aria-expanded={!!active}
        aria-controls="picker-list"
        aria-activedescendant={active && `picker-${index}`}
        aria-autocomplete="list"
        placeholder={label}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={query.value}
        onInput={({ currentTarget }) => {
          query.value = currentTarget.value;
          wanted.value = undefined;
          isEntered.current = false;
          list.current?.scrollTo(0, 0);
        }}
        onKeyDown={steer}
      />
      <div
        id="picker-list"
        role="listbox"
        aria-label={label}
        hidden={!active}
        ref={list}
        tabIndex={-1}
      >
        {shown.map((option, place) => (
          <button
            key={option.key}
            id={`picker-${place}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={option === active}
            aria-description={option.help}
            onMouseDown={(event) => event.preventDefault()}
            onPointerMove={() => {
              wanted.value = option.key;
            }}
            onClick={() => option.choose()}
          >
            {option.icon}
            <bdi>{option.title}</bdi>
            <small>{option.detail}</small>
          </button>
        ))}
      </div>
      {(!active || active.help) && (
        <p class="note" role={active ? undefined : "status"}>
          {active ? active.help : lacking}
        </p>
      )}
    </Floating>
  );
}
