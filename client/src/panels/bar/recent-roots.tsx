import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "../../app/address";
import type { Table } from "../../app/table";
import type { RecentRoots as Answer, RecentRoot } from "../../protocol/generated";
import { Icon } from "../icon";
import { Popover } from "../popover";

function Root({ recent, isHere }: { recent: RecentRoot; isHere: boolean }): JSX.Element {
  const { root, time, files, more } = recent;
  const date = new Date(time * 1000);
  const isToday = date.toDateString() === new Date().toDateString();
  return (
    <li aria-current={isHere}>
      <header>
        <code title={root}>{root.slice(0, 12)}</code>
        {isHere && <small>in this room</small>}
        <time dateTime={date.toISOString()}>
          {isToday ? date.toLocaleTimeString() : date.toLocaleString()}
        </time>
      </header>
      {files.map(({ path, change }) => (
        <p key={path}>
          <small class={change}>{change}</small> <bdi>{path}</bdi>
        </p>
      ))}
      {more > 0 && <small>and {more.toLocaleString("en")} more</small>}
      {files.length === 0 && <small>The server started.</small>}
    </li>
  );
}

function Roots({ table: { room } }: { table: Table }): JSX.Element {
  const [roots, setRoots] = useState<RecentRoot[]>([]);
  const [failure, setFailure] = useState<string>();
  const [world, root] = [room.welcome.value?.world, room.root.value];
  // A room whose level is deleted keeps its root, and only its problems tell of the change.
  const [problems, online] = [room.problems.value, room.online.value];
  useEffect(() => {
    let isWanted = true;
    api<Answer>(`roots/${world}`).then(
      (answer) => {
        if (!isWanted) return;
        setRoots(answer.roots);
        setFailure(undefined);
      },
      (error: Error) => isWanted && setFailure(error.message),
    );
    return () => {
      isWanted = false;
    };
  }, [world, root, problems, online]);
  const here = roots.find((recent) => recent.root === root);
  return (
    <>
      <h2>Recent changes</h2>
      <ol class="roots">
        {roots.map((recent, index) => (
          <Root key={index} recent={recent} isHere={recent === here} />
        ))}
      </ol>
      <p class="note">{failure ?? "Each save to the world's files makes a new root."}</p>
    </>
  );
}

export function RecentRoots({ table }: { table: Table }): JSX.Element {
  const face = <Icon name="files" />;
  return (
    <Popover table={table} name="roots" label="Recent changes" class="tool" face={face}>
      <Roots table={table} />
    </Popover>
  );
}
