/** The command line's numbers, which follow `skipped` other arguments, under the given names. */
export function numbers<Name extends string>(names: Name[], skipped = 0): Record<Name, number> {
  const entries = names.map((name, index) => {
    const value = Number(process.argv[2 + skipped + index]);
    if (!Number.isFinite(value)) throw new Error(`expected numbers for ${names.join(", ")}`);
    return [name, value];
  });
  return Object.fromEntries(entries);
}
