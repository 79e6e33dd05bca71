import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { openShared } from "../../app/address";
import { messageOf, sentence } from "../../model/wording";
import { findCode } from "../../share/code";
import { designInLink } from "../../share/link";
import { Farewell } from "../farewell";

async function open(): Promise<void> {
  const linked = designInLink(location.hash);
  if (!linked) throw new Error("This link is cut short. Ask for the whole of it.");
  const { code } = findCode(linked.code);
  await openShared({ ...linked, code }).catch((error) => {
    const advice = "The design is sound: you can paste this link onto the loom of any room.";
    throw new Error(`${sentence(messageOf(error))} ${advice}`);
  });
}

/** Where a design link leads, on the way to the room that it makes. */
export function OpeningPage(): JSX.Element {
  const trouble = useSignal("");
  useEffect(() => {
    open().catch((error) => {
      trouble.value = messageOf(error);
    });
  }, []);
  if (trouble.value) return <Farewell reason={trouble.value} />;
  return (
    <p class="arriving" role="status">
      Laying the design out in a new room…
    </p>
  );
}
