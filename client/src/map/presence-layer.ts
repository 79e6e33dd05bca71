import { computed } from "@preact/signals-core";
import { Cursors, drawBeacon, personInk, vecOf } from "../canvas/people-art";
import type { Room } from "../canvas/room";
import type { Layer } from "../canvas/surface";
import { centreOf, HEX_HEIGHT } from "../model/hex";
import { traceHex } from "./terrain-layer";

/** Friends' cursors, and the cells that are being pointed at. */
export function presenceLayer({ presence }: Room): Layer {
  const cursors = new Cursors();
  const hands = computed(() =>
    presence.friends.value.flatMap(({ person, hand }) =>
      hand?.map ? [{ person, at: hand.map }] : [],
    ),
  );
  const beacons = computed(() => presence.beacons.value.filter(({ spot }) => spot.type === "cell"));
  return {
    inputs: () => [...hands.value.flatMap(({ person, at }) => [person, at]), ...beacons.value],
    isEmpty: () => hands.value.length + beacons.value.length === 0,
    draw(pass) {
      const { pen } = pass;
      for (const beacon of beacons.value) {
        if (beacon.spot.type !== "cell") continue;
        const at = centreOf(beacon.spot.at);
        pen.beginPath();
        traceHex(pen, at);
        pen.fillStyle = personInk(beacon.person, 0.3);
        pen.fill();
        drawBeacon(pass, beacon, at, HEX_HEIGHT / 2);
      }
      cursors.draw(
        pass,
        hands.value.map(({ person, at }) => [person, vecOf(at)]),
      );
    },
  };
}
