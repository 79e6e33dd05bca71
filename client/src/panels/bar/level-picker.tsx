import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ownStops } from "../../app/campaign";
import type { Table } from "../../app/table";
import { CampaignPreferences, Chapters } from "../campaign/chapters";
import { Icon } from "../icon";
import { LevelLabel } from "../level-label";
import { MadeLevels, MakeButtons } from "../maker/made-levels";
import { Popover } from "../popover";

function LevelList({ table }: { table: Table }): JSX.Element | null {
  const { room, content, popover } = table;
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "center" });
  }, []);
  const [{ levels, level: here } = {}, world] = [content.value, room.welcome.value?.world];
  if (!levels || !world) return null;
  // A link or a friend may have led past a lock.
  const stops = ownStops(world, levels).map((stop) =>
    stop.level.id === here ? { ...stop, lockedBy: undefined } : stop,
  );
  return (
    <>
      <div class="level-scroll" ref={list}>
        <MadeLevels table={table} />
        <Chapters stops={stops} class="level-list">
          {(stop) => (
            <button
              type="button"
              aria-current={stop.level.id === here}
              disabled={!!stop.lockedBy}
              onClick={() => {
                popover.value = undefined;
                if (stop.level.id !== here) room.request({ type: "visit", level: stop.level.id });
              }}
            >
              <LevelLabel stop={stop} />
            </button>
          )}
        </Chapters>
      </div>
      <CampaignPreferences stops={stops} />
    </>
  );
}

export function LevelPicker({ table }: { table: Table }): JSX.Element | null {
  const content = table.content.value;
  if (!content) return null;
  const name = <span>{content.sheet.name}</span>;
  if (!table.room.mayEdit.value) return <p class="level-name">{name}</p>;
  const face = (
    <>
      {name}
      <Icon name="down" />
    </>
  );
  return (
    <Popover table={table} name="levels" label="Levels" class="level-name" face={face}>
      <LevelList table={table} />
      <MakeButtons table={table} />
      <p class="note">Everyone comes along. Each level keeps its design.</p>
    </Popover>
  );
}
