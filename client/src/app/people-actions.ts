import type { Action } from "./actions";
import { isFramed } from "./address";
import { mayAsk, mayEdit } from "./rights";

export const PEOPLE_ACTIONS = {
  chat: {
    label: "Chat",
    group: "People",
    keys: ["c"],
    enabled: ({ room }) => !isFramed && !room.welcome.value?.showcase,
    run({ popover }) {
      popover.value = popover.value === "chat" ? undefined : "chat";
    },
  },
  point: {
    label: "Point for all to see",
    group: "People",
    keys: ["p"],
    enabled: mayAsk,
    run({ company }) {
      if (company.isPointing.value) company.letGo();
      else company.point();
    },
  },
  followSomeone: {
    label: "Follow someone's view",
    group: "People",
    keys: ["Shift+f"],
    enabled: ({ room }) => room.people.value.editors.length > Number(room.mayEdit.value),
    run: ({ company }) => company.followNext(),
  },
  account: {
    label: "Your account",
    group: "People",
    keys: ["Shift+C"],
    enabled: mayEdit,
    run({ dialog, popover }) {
      [dialog.value, popover.value] = ["account", undefined];
    },
  },
} satisfies Record<string, Action>;
