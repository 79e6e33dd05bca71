import type {
  ApiError,
  CheckpointId,
  LevelId,
  NewFork,
  NewRoom,
  RoomId,
  RoomMade,
  SharedDesign,
  Welcome,
  WorldId,
} from "../protocol/generated";
import type { LinkedDesign } from "../share/link";
import { playerKey } from "./memory";

export type Door = "play" | "watch";

/** The lobby's address. Every other is relative to it, so a proxy may serve under any path. */
export const home = new URL(".", location.href);

/** Only the spectators' page may be, so a link to any other must open a tab. */
export const isFramed = self !== top;

export function socketAddress(): URL {
  const url = new URL("ws", home);
  url.protocol = home.protocol === "https:" ? "wss:" : "ws:";
  return url;
}

export function roomLink(door: Door, room: RoomId, token: string): string {
  return `${door}#${room}.${token}`;
}

/** A host gets in with any token, and is then given the real one. */
export function hostLink(room: RoomId): string {
  return roomLink("play", room, "host");
}

export function isAt(door: Door | "design" | "gallery" | "sign-in"): boolean {
  return location.pathname.endsWith(`/${door}`);
}

export function roomInAddress(): { room: RoomId; token: string } | undefined {
  const [, room, token] = /^#([\w-]{1,64})\.([\w-]+)/.exec(location.hash) ?? [];
  return room && token ? { room, token } : undefined;
}

/**
 * Gets, or with a body posts: a file as it is, and anything else as JSON. A failure is thrown with
 * the server's own words, and its status as the cause.
 */
export async function api<Answer>(path: string, body?: object): Promise<Answer> {
  const headers = { "content-type": "application/json" };
  const sent = body instanceof Blob ? { body } : { headers, body: JSON.stringify(body) };
  const request = body && { method: "POST", ...sent };
  const response = await fetch(new URL(`api/${path}`, home), request).catch(() => {
    throw new Error("The server can't be reached.");
  });
  if (response.ok) return response.json();
  const failure: Partial<ApiError> = await response.json().catch(() => ({}));
  throw new Error(failure.error ?? `The server answered ${response.status}.`, {
    cause: response.status,
  });
}

/** Makes a room with this player as its host, and goes there. */
export async function makeRoom(world: WorldId, level?: LevelId): Promise<void> {
  const request: NewRoom = { world, level, key: playerKey.value };
  goTo(await api<RoomMade>("rooms", request));
}

/** Goes on to a level of the campaign in this player's own room, or else in a new one. */
export async function resumeAt(world: WorldId, level: LevelId): Promise<void> {
  const request: NewRoom = { world, level, key: playerKey.value };
  const own = await api<RoomMade | null>("account/resume", request);
  return own ? goTo(own) : makeRoom(world, level);
}

/** Copies a room, or one of its checkpoints, into a room of this player's, and goes there. */
export async function forkRoom({ room, links }: Welcome, checkpoint?: CheckpointId): Promise<void> {
  const token = links.edit ?? links.watch;
  const request: NewFork = { key: playerKey.value, room, token, checkpoint };
  goTo(await api<RoomMade>("forks", request));
}

/** Makes a room of a design link. The room takes the link's place, so that Back makes no other. */
export async function openShared(linked: LinkedDesign): Promise<void> {
  const request: SharedDesign = { key: playerKey.value, ...linked };
  const { room, token } = await api<RoomMade>("designs/open", request);
  location.replace(roomLink("play", room, token));
}

export function goTo({ room, token }: RoomMade): void {
  location.assign(roomLink("play", room, token));
}
