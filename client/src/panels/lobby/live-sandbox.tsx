import { computed, effect, signal, untracked } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { roomLink } from "../../app/address";
import { enter, isHidden } from "../../app/session";
import { MapView } from "../../map/map";
import type { LobbySandbox } from "../../protocol/generated";
import { Icon } from "../icon";

interface Props {
  sandbox: LobbySandbox;
  makeRoom: () => void;
}

/** It is connected only while it can be seen, since a room that nobody watches takes no steps. */
export function LiveSandbox({ sandbox, makeRoom }: Props): JSX.Element | null {
  const host = useRef<HTMLAnchorElement>(null);
  const room = useMemo(() => enter(sandbox.room, sandbox.token), [sandbox.room]);
  const step = useMemo(
    () => computed(() => room.stage.scene.value?.view.step.toLocaleString("en")),
    [room],
  );

  useEffect(() => {
    if (!host.current) return undefined;
    const map = new MapView(room);
    const inView = signal(true);
    const observer = new IntersectionObserver((entries) => {
      inView.value = !!entries.at(-1)?.isIntersecting;
    });
    observer.observe(host.current);
    const stops = [
      map.display(host.current),
      effect(() => room.attend(inView.value && !isHidden.value)),
      effect(() => {
        const actors = room.stage.scene.value?.view.actors.values() ?? [];
        const wisp = Array.from(actors).find((actor) => actor.wisp)?.wisp;
        if (wisp && wisp !== map.following.value) untracked(() => map.follow(wisp));
      }),
    ];
    return () => {
      for (const stop of stops) stop();
      observer.disconnect();
      room.close();
      room.stage.strike();
    };
  }, [room]);

  if (room.farewell.value) return null;
  const fault = room.run.value?.fault;
  const link = roomLink("watch", sandbox.room, sandbox.token);
  return (
    <section class="live-sandbox" aria-label={`${sandbox.name}, live`}>
      <div class="stage">
        <a class="surface" ref={host} href={link} tabIndex={-1} aria-label={sandbox.name}>
          <span hidden>{sandbox.name}</span>
        </a>
        <p class={`run-state ${room.online.value && !fault ? "live" : ""}`}>
          {sandbox.name}
          <small>
            step <span class="live-step">{step}</span>
          </small>
        </p>
        {fault && (
          <p class="caution trouble" role="status">
            <Icon name="warning" />
            <span>
              A rule failed, and the run waits for a fix. {fault.file}
              {fault.place && `:${fault.place.line}`}: {fault.message}
            </span>
          </p>
        )}
      </div>
      <div class="row">
        <a class="button" href={link}>
          <Icon name="fit" />
          Watch full size
        </a>
        <button type="button" class="button accent" onClick={makeRoom}>
          Make your own
          <Icon name="onward" />
        </button>
      </div>
    </section>
  );
}
