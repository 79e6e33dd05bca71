import type { Action } from "./actions";
import { playedLevel } from "./gallery";

export const GALLERY_ACTIONS = {
  publish: {
    label: "Publish this level",
    group: "Share",
    keys: ["Shift+U"],
    enabled: ({ room }) => room.mayEdit.value && room.level.value.startsWith("own-"),
    run({ dialog }) {
      dialog.value = "publish";
    },
  },
  boards: {
    label: "Leader boards",
    group: "Share",
    keys: ["Shift+O"],
    enabled: ({ room }) => playedLevel(room.level.value) !== undefined,
    run({ dialog }) {
      dialog.value = "boards";
    },
  },
} satisfies Record<string, Action>;
