export const RUNES = 2_000;
export const THREADS = 4_000;
const WISPS = 4;
const CREATURES = 40;
const [COLUMNS, PITCH] = [50, { x: 192, y: 160 }];
/** Runes are joined to earlier ones. One thread in twenty may come from anywhere on the loom. */
const [NEAR, FAR_SHARE] = [4, 0.05];

const SENSES = [
  '"chance"',
  '"eye", for = "monster", range = 3',
  '"chance", odds = [1, 5]',
  '"scent"',
];
const THINKERS: [string, string[]][] = [
  ["and", ["a", "b"]],
  ["xor", ["a", "b"]],
  ["xor", ["a", "b"]],
  ["not", ["in"]],
  ["latch", ["set", "reset"]],
  ["counter", ["up", "reset"]],
  ["echo", ["in"]],
  ["toggle", ["in"]],
];

function design(below: (limit: number) => number): string[] {
  const runes = Array.from({ length: RUNES }, (_, index) => {
    const [kind, ports] = THINKERS[below(THINKERS.length)];
    if (index < COLUMNS || index % 5 === 0)
      return { head: SENSES[below(SENSES.length)], ports: [] };
    const acts = index >= RUNES - COLUMNS;
    const action = `"${["move", "left", "right"][index % 3]}", wisp = ${1 + (index % WISPS)}`;
    return { head: acts ? action : `"${kind}"`, ports: acts ? ["in"] : ports };
  });
  const inputs = runes.flatMap(({ ports }, rune) =>
    ports.map((port) => ({ rune, port, sources: new Set<number>() })),
  );
  for (let threads = 0; threads < THREADS; ) {
    const { rune, sources } = inputs[threads % inputs.length];
    const near = rune - COLUMNS * below(NEAR) - 1 - below(NEAR);
    const source = below(1 / FAR_SHARE) === 0 || near < 0 ? below(rune) : near;
    if (source >= RUNES - COLUMNS || sources.has(source)) continue;
    sources.add(source);
    threads++;
  }
  return runes.map(({ head }, index) => {
    const at = [(index % COLUMNS) * PITCH.x, Math.floor(index / COLUMNS) * PITCH.y];
    const ties = inputs
      .filter(({ rune }) => rune === index)
      .map(({ port, sources }) => `, ${port} = [${[...sources].map((from) => `"r${from}"`)}]`);
    return `r${index} = { kind = ${head}, at = [${at}]${ties.join("")} }`;
  });
}

/** A sandbox with a vast design, in which dice keep the lights changing. It is the same each time. */
export function wilds(): string {
  let state = 1;
  const below = (limit: number) => {
    state = (state * 48_271) % 0x7fff_ffff;
    return state % limit;
  };
  const kinds = [...Array(WISPS).fill("wisp"), ...Array(CREATURES).fill("shade")];
  const places = kinds.map(
    (kind, index) =>
      `{ kind = "${kind}", at = [${2 * (index % 12)}, ${5 * Math.floor(index / 12)}] }`,
  );
  const map = Array(20).fill(".".repeat(24)).join("\n");
  return `name = "Wilds"\nsandbox = true\nmap = """\n${map}\n"""\nplace = [${places}]\n[runes]\n${design(below).join("\n")}\n`;
}
