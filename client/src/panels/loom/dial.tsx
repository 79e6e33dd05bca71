import type { JSX } from "preact";
import { useId } from "preact/hooks";
import type { Name, Value } from "../../protocol/generated";

interface Props {
  label: string;
  /** Each way, with its angle clockwise from the right. The wisp's own cell has none. */
  ways: readonly (readonly [Name, number | undefined])[];
  value: Value;
  set: (value: Name) => void;
}

/** The wisp's cell and the six around it, to pick a direction from. */
export function Dial({ label, ways, value, set }: Props): JSX.Element {
  const group = useId();
  return (
    <div class="dial" role="radiogroup" aria-label={label}>
      {ways.map(([way, angle]) => (
        <label
          key={way}
          title={way}
          class={angle === undefined ? "underfoot" : ""}
          style={{ "--angle": `${angle ?? 0}rad` }}
        >
          <input
            type="radio"
            name={group}
            aria-label={way}
            checked={way === value}
            onChange={() => set(way)}
          />
          <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
            <path
              d={
                angle === undefined ? "M12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z" : "M6 12h12M13 7l5 5-5 5"
              }
            />
          </svg>
        </label>
      ))}
    </div>
  );
}
