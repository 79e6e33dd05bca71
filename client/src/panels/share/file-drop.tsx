import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { importDesign } from "../../app/design-files";
import type { Table } from "../../app/table";
import { Icon } from "../icon";

/** Takes a file that is dropped anywhere on the page, which the browser would leave the room for. */
export function FileDrop({ table }: { table: Table }): JSX.Element | null {
  // A drag enters each element before it leaves the last.
  const depth = useSignal(0);
  useEffect(() => {
    const heard = new AbortController();
    const follow = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "dragenter") depth.value++;
      if (event.type === "dragleave") depth.value = Math.max(depth.value - 1, 0);
      if (event.type !== "drop") return;
      depth.value = 0;
      const [file] = event.dataTransfer.files;
      if (file) void importDesign(table, file);
    };
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      addEventListener(type, follow, { signal: heard.signal });
    }
    return () => heard.abort();
  }, [table]);
  if (depth.value === 0) return null;
  return (
    <p class="file-drop">
      <Icon name="upload" />
      Drop a design's file to open it in a new tab
    </p>
  );
}
