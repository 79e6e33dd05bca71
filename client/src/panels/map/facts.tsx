import type { JSX } from "preact";
import type { Held, Value } from "../../protocol/generated";

type Fact = Held | Value | undefined;

function written(fact: Fact): string {
  return Array.isArray(fact) ? `[${fact.join(", ")}]` : String(fact);
}

interface Props {
  title: string;
  facts: Readonly<Record<string, Fact>>;
}

/** Values by name, or nothing if there are none. An empty text is left out. */
export function Facts({ title, facts }: Props): JSX.Element | null {
  const entries = Object.entries(facts).filter(([, fact]) => fact !== "");
  if (entries.length === 0) return null;
  return (
    <section class="facts" aria-label={title}>
      <h3>{title}</h3>
      <dl>
        {entries.map(([name, fact]) => (
          <div key={name} data-fact={name}>
            <dt>{name}</dt>
            <dd>{written(fact)}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
