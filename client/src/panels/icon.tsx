import type { JSX } from "preact";

const STROKES = {
  play: "M8 5.5v13l11-6.5z",
  pause: "M7.5 5.5h2v13h-2zM14.5 5.5h2v13h-2z",
  step: "M6 6v12l9-6zM18.5 6v12",
  restart: "M5 12a7 7 0 1 0 2.3-5.2M6.5 3.5v4h4",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  fit: "M4 9V5h4M16 5h4v4M20 15v4h-4M8 19H4v-4",
  trash: "M5 7h14M10 7V4.5h4V7M7 7l1 12.5h8L17 7",
  copy: "M9 9h10v11H9zM15 9V4H5v11h4",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  down: "M7 10l5 5 5-5",
  onward: "M5 12h14M13 6l6 6-6 6",
  link: "M10 14l4-4M11 7l1.5-1.5a4.2 4.2 0 0 1 6 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 0 1-6-6L7 11",
  eye: "M2.5 12S6 6 12 6s9.5 6 9.5 6-3.5 6-9.5 6-9.5-6-9.5-6zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  search: "M10.5 4.5a6 6 0 1 0 0 12 6 6 0 0 0 0-12zM15 15l4.5 4.5",
  sound: "M4 9.5v5h3.5L12 18.5v-13L7.5 9.5zM15.5 9a4 4 0 0 1 0 6M18 6.5a7.5 7.5 0 0 1 0 11",
  silence: "M4 9.5v5h3.5L12 18.5v-13L7.5 9.5zM16 9.5l5 5M21 9.5l-5 5",
  keys: "M3 6.5h18v11H3zM7 10h.01M10.3 10h.01M13.7 10h.01M17 10h.01M8 14h8",
  look: "M6 4l12 7.5-5.5 1.5-2.5 5.5z",
  paint:
    "M19.5 4.5c-3 1-7 5-8.5 7.5l1.5 1.5c2.5-1.5 6-6 7-9zM9.5 14c-3 0-2 4-5 5 4 1.5 7-.5 6.5-3.5z",
  drop: "M12 20.5s6-6 6-10.5a6 6 0 0 0-12 0c0 4.5 6 10.5 6 10.5zM12 10v.01",
  wipe: "M9 19l-5-5 9.5-9.5 6.5 6.5-8 8zM8.5 9.5l6.5 6.5M12 19h8",
  turn: "M19 12a7 7 0 1 1-2.3-5.2M17.5 3.5v4h-4",
  follow: "M12 6a6 6 0 1 0 0 12 6 6 0 0 0 0-12zM12 3v5M12 16v5M3 12h5M16 12h5",
  star: "M12 3.2l2.7 5.7 6.2.8-4.6 4.3 1.2 6.2-5.5-3-5.5 3 1.2-6.2L3.1 9.7l6.2-.8z",
  slow: "M7 4h10M7 20h10M8 4c0 5 8 11 8 16M16 4c0 5-8 11-8 16",
  dice: "M5 5h14v14H5zM9 9h.01M15 9h.01M12 12h.01M9 15h.01M15 15h.01",
  question: "M8.5 9a3.5 3.5 0 1 1 5.2 3c-1.2.7-1.7 1.3-1.7 2.6M12 18.5v.01",
  heat: "M12 3.5c.5 4 5.5 6 5.5 11a5.5 5.5 0 0 1-11 0c0-2 1-3.2 2-4.5 1 2 2 2 2.5 1.5 1-2-.5-5 1-8z",
  people:
    "M9 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM3.5 19a5.5 5 0 0 1 11 0M15.5 5.3a3 3 0 0 1 0 5.4M17 14.3c2 .7 3.5 2.4 3.5 4.7",
  history: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zM12 7.5V12l3 2",
  undo: "M8.5 5.5l-4 4 4 4M4.5 9.5h10a4.8 4.8 0 0 1 0 9.6H11",
  redo: "M15.5 5.5l4 4-4 4M19.5 9.5h-10a4.8 4.8 0 0 0 0 9.6H13",
  fork: "M12 20v-6M12 14c0-4-6-3-6-9M12 14c0-4 6-3 6-9M3.5 7L6 4.5 8.5 7M15.5 7L18 4.5 20.5 7",
  flag: "M6 20.5V4.5h12l-3 4 3 4H6",
  files: "M4 6.5h6l2 2.5h8v9.5H4z",
  warning: "M12 4l9 15.5H3zM12 10v4.5M12 17v.01",
};

export type IconName = keyof typeof STROKES;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={STROKES[name]} />
    </svg>
  );
}
