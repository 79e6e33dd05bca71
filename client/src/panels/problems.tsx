import type { JSX } from "preact";
import { remembered } from "../app/memory";
import type { Table } from "../app/table";
import type { Diagnostic, Place } from "../protocol/generated";
import { Icon } from "./icon";

/** The warnings that were last put away. They are for the world's author, and may stand for long. */
const dismissed = remembered("dismissed", "");

/** Messages put names between backticks. */
function Words({ text }: { text: string }): JSX.Element {
  const parts = text.split(/`([^`\n]+)`/);
  return <>{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

function Excerpt({ place }: { place: Place }): JSX.Element {
  const letters = Array.from(place.text);
  const [start, end] = [place.column - 1, place.column - 1 + place.length];
  return (
    <pre class="excerpt">
      <span class="line-number">{place.line}</span>
      {letters.slice(0, start).join("").trimStart()}
      <mark>{letters.slice(start, end).join("")}</mark>
      {letters.slice(end).join("")}
    </pre>
  );
}

export function Problem({ problem }: { problem: Diagnostic }): JSX.Element {
  const { severity, file, place, message, help } = problem;
  return (
    <li class={severity}>
      <code>{place ? `${file}:${place.line}:${place.column}` : file}</code>
      <p>
        <Words text={message} />
      </p>
      {place && <Excerpt place={place} />}
      {help && (
        <p class="help">
          <Words text={help} />
        </p>
      )}
    </li>
  );
}

export function Problems({ table: { room } }: { table: Table }): JSX.Element | null {
  const stopsTheRun = room.run.value?.fault;
  const fault =
    stopsTheRun ?? (room.verdict.proving.value ? null : room.verdict.report.value?.fault);
  const meanwhile = stopsTheRun ? "The run waits for a fix." : "The proof came upon it.";
  const problems = [...(fault ? [fault] : []), ...room.problems.value];
  if (problems.length === 0) return null;
  const grave = problems.some(({ severity }) => severity === "error");
  const gist = JSON.stringify(problems.map(({ file, message }) => [file, message]));
  if (!grave && gist === dismissed.value) return null;
  const dismiss = (): void => {
    dismissed.value = gist;
  };
  const title = grave ? "The world's files have a mistake" : "The world's files have warnings";
  const outlook = fault ? meanwhile : "The last good world runs on.";
  return (
    <section class={`problems ${grave ? "error" : "warning"}`} aria-label="Problems">
      <details open={grave}>
        <summary>
          <Icon name="warning" />
          <strong>{fault ? "A rule failed" : title}</strong>
          <span>
            <Words text={grave ? outlook : (problems[0]?.message ?? "")} />
          </span>
          <Icon name="down" />
        </summary>
        <ul aria-live="polite">
          {problems.map((problem, index) => (
            <Problem key={index} problem={problem} />
          ))}
        </ul>
      </details>
      {!grave && (
        <button type="button" class="tool" aria-label="Put these warnings away" onClick={dismiss}>
          <Icon name="close" />
        </button>
      )}
    </section>
  );
}
