/** For what happens once, where a signal is for what holds. */
export class Emitter<Value> {
  private readonly listeners = new Set<(value: Value) => void>();

  /** Returns the function that stops listening. */
  listen(listener: (value: Value) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit(value: Value): void {
    for (const listener of this.listeners) listener(value);
  }
}
