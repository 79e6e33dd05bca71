import { signal } from "@preact/signals-core";
import { tidyLabel } from "../model/draft";
import type { Fragment } from "../model/fragment";
import { randomHex } from "../model/random";
import { writeCode } from "./code";

export const MAX_KEPT = 100;
/** In characters of code. A browser gives a site about five million, for everything. */
const MAX_TOOLBOX = 1_500_000;

export interface Kept {
  readonly id: string;
  readonly name: string;
  readonly code: string;
}

/** One text that every tab of the browser shares. Either call may throw. */
export interface Drawer {
  read(): string | null;
  write(text: string): void;
}

function isKept(item: Partial<Kept> | null): item is Kept {
  return [item?.id, item?.name, item?.code].every((field) => typeof field === "string");
}

/** A player's own named fragments, latest first. A change that can't be made throws the reason. */
export class Toolbox {
  readonly items = signal<readonly Kept[]>([]);

  constructor(private readonly drawer: Drawer) {
    this.refresh();
  }

  /** Takes in what other tabs have done. */
  refresh(): readonly Kept[] {
    try {
      const stored: unknown = JSON.parse(this.drawer.read() ?? "[]");
      this.items.value = Array.isArray(stored) ? stored.filter(isKept).slice(0, MAX_KEPT) : [];
    } catch {
      this.items.value = [];
    }
    return this.items.peek();
  }

  keep(name: string, fragment: Fragment): Kept {
    const kept = {
      id: randomHex(6),
      name: tidyLabel(name) ?? "Unnamed",
      code: writeCode(fragment),
    };
    this.add(kept);
    return kept;
  }

  /** Nothing is pushed out to make space. */
  add(kept: Kept): void {
    const items = [kept, ...this.refresh().filter(({ id }) => id !== kept.id)];
    const size = items.reduce((sum, { code }) => sum + code.length, 0);
    if (items.length > MAX_KEPT || size > MAX_TOOLBOX) {
      throw new Error("The toolbox is full. Delete something from it first.");
    }
    this.store(items);
  }

  rename(id: string, name: string): void {
    const renamed = (it: Kept): Kept => ({ ...it, name: tidyLabel(name) ?? it.name });
    this.store(this.refresh().map((it) => (it.id === id ? renamed(it) : it)));
  }

  remove(id: string): void {
    this.store(this.refresh().filter((it) => it.id !== id));
  }

  private store(items: readonly Kept[]): void {
    try {
      this.drawer.write(JSON.stringify(items));
    } catch {
      throw new Error("This browser won't store the toolbox. Its storage is full or turned off.");
    }
    this.items.value = items;
  }
}
