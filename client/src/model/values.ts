/** Whether two pieces of plain data would be the same to the server. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  const entries = Object.entries(a).filter(([, value]) => value !== undefined);
  return (
    entries.length === Object.values(b).filter((value) => value !== undefined).length &&
    entries.every(([key, value]) => isSame(value, Reflect.get(b, key)))
  );
}

/** A map that is copied when it is first written to. */
export class Lazy<K, V> {
  private copy: Map<K, V> | undefined;

  constructor(private readonly original: ReadonlyMap<K, V>) {}

  get read(): ReadonlyMap<K, V> {
    return this.copy ?? this.original;
  }

  get write(): Map<K, V> {
    this.copy ??= new Map(this.original);
    return this.copy;
  }

  change(key: K, how: (value: V) => V): void {
    const value = this.read.get(key);
    if (value !== undefined) this.write.set(key, how(value));
  }
}
