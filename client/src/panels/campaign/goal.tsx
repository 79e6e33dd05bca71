import type { JSX } from "preact";
import { progress } from "../../app/progress";
import type { Table } from "../../app/table";
import { type ParFigure, parFigures } from "../../model/campaign";
import { counted } from "../../model/wording";
import { ActionButton } from "../action-button";
import { Icon } from "../icon";

function Figure({ what, par, best, isMet }: ParFigure): JSX.Element {
  return (
    <span class={isMet ? "met" : ""}>
      {counted(par, what)}
      {isMet && <Icon name="check" />}
      {best !== undefined && best !== par && ` (your best: ${best})`}
    </span>
  );
}

export function Goal({ table }: { table: Table }): JSX.Element | null {
  const [content, world] = [table.content.value, table.room.welcome.value?.world];
  if (!content || !world) return null;
  const { goal, par } = content.sheet;
  const figures = parFigures(par, progress.value.standingOf(world, content.level));
  if (!goal && figures.length === 0) return null;
  return (
    <section class="goal" aria-label="Goal">
      <h2>Goal</h2>
      <p>
        {goal}{" "}
        {figures.length > 0 && (
          <small class="par" title="To be met with a gold star. Steps are the mean over all runs.">
            Par
            {figures.map((figure) => (
              <Figure key={figure.what} {...figure} />
            ))}
          </small>
        )}
      </p>
    </section>
  );
}

/** Over the map, which is the one part of its pane that every screen shows. */
export function Help({ table }: { table: Table }): JSX.Element | null {
  const { guide } = table;
  const hasHint = guide.hints.value.length > 0 && !guide.hintText.value;
  const mayReplay = guide.lessons.value.length > 0 && !guide.lesson.value;
  if (!hasHint && !mayReplay) return null;
  return (
    <div class="help row">
      {hasHint && (
        <ActionButton table={table} id="hint" icon="bulb" class="button">
          Hint
        </ActionButton>
      )}
      {mayReplay && (
        <ActionButton
          table={table}
          id="tutorial"
          icon="question"
          label="Replay the tutorial"
          class="button"
        />
      )}
    </div>
  );
}

/** Above the map and not over it, since a hint may speak of any cell. */
export function HintCard({ table }: { table: Table }): JSX.Element | null {
  const { guide } = table;
  const [count, number, text] = [guide.hints.value.length, guide.hint.value, guide.hintText.value];
  if (!number || !text) return null;
  const show = (shown?: number) => (): void => {
    guide.hint.value = shown;
  };
  return (
    <section class="hint-card" aria-label="Hint">
      <header class="row">
        <h2>
          Hint {number} of {count}
        </h2>
        {number > 1 && (
          <button type="button" class="tool" aria-label="Earlier hint" onClick={show(number - 1)}>
            <Icon name="undo" />
          </button>
        )}
        {number < count && (
          <ActionButton table={table} id="hint" icon="bulb" label="Another hint" class="button">
            Another
          </ActionButton>
        )}
        <button type="button" class="tool" aria-label="Close the hint" onClick={show()}>
          <Icon name="close" />
        </button>
      </header>
      <p role="status">{text}</p>
    </section>
  );
}
