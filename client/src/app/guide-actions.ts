import type { Action } from "./actions";

export const GUIDE_ACTIONS = {
  hint: {
    label: "Show a hint",
    group: "View",
    keys: ["Shift+H"],
    enabled: ({ guide }) => guide.hints.value.length > 0,
    run({ guide, company: { panes } }) {
      guide.nextHint();
      // Hints lie over the map, which a phone may have put away.
      if (panes.value === "loom") panes.value = "both";
    },
  },
  tutorial: {
    label: "Skip or replay the tutorial",
    group: "View",
    keys: ["Shift+Q"],
    enabled: ({ guide }) => guide.lessons.value.length > 0,
    run: ({ guide }) => (guide.lesson.value ? guide.endTutorial() : guide.replay()),
  },
} satisfies Record<string, Action>;
