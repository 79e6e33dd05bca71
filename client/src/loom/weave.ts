import type { ReadonlySignal } from "@preact/signals-core";
import type { Content } from "../canvas/media";
import type { RunView } from "../model/run-view";
import type { Layout, Strand } from "./layout";

/** All that the layers of stones and threads draw from. */
export interface Weave {
  readonly layout: ReadonlySignal<Layout>;
  readonly content: ReadonlySignal<Content | undefined>;
  readonly scene: ReadonlySignal<{ readonly view: RunView } | undefined>;
  readonly flaws: ReadonlySignal<RunView["flaws"] | undefined>;
  readonly wisps: ReadonlySignal<number>;
  readonly chosenStrands: ReadonlySignal<readonly Strand[]>;
}
