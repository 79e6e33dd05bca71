import type { Vec } from "../model/vec";
import type { NoteId, Thread } from "../protocol/generated";
import type { Port, Stone } from "./layout";

/** What a new rune is tied into as it is laid. */
export interface Ties {
  readonly port?: Port;
  /** A thread that goes. Without a `port`, the rune takes its place between its ends. */
  readonly replaces?: Thread;
}

/** A question that is open on the loom. It keeps its stone as it was, in case a friend removes it. */
export type Prompt =
  | { readonly type: "add"; readonly at: Vec; readonly ties?: Ties }
  | { readonly type: "menu"; readonly at: Vec }
  | { readonly type: "settings" | "label" | "unlink"; readonly stone: Stone }
  | { readonly type: "link"; readonly stone: Stone; readonly port?: Port }
  | { readonly type: "note"; readonly at: Vec; readonly id?: NoteId };
