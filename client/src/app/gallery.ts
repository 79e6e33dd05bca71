import type {
  GalleryLevel,
  GalleryPage,
  GalleryRoom,
  GallerySearch,
  GalleryVisitor,
  LevelId,
  Publication,
  RoomMade,
  Submission,
} from "../protocol/generated";
import { api, goTo } from "./address";
import { playerKey, playerName } from "./memory";

export type Query = Omit<GallerySearch, "key">;

export const EVERYTHING: Query = { text: "", order: "newest", page: 0, only_mine: false };

const visitor = (): GalleryVisitor => ({ key: playerKey.value });

export function searchGallery(query: Query): Promise<GalleryPage> {
  return api("gallery/search", { ...query, ...visitor() } satisfies GallerySearch);
}

export function viewLevel(id: number): Promise<GalleryLevel> {
  return api(`gallery/levels/${id}/view`, visitor());
}

export function withdrawLevel(id: number): Promise<null> {
  return api(`gallery/levels/${id}/withdraw`, visitor());
}

/** With `replaced`, it takes the place of that level of this player's. */
export function publishLevel(
  made: Omit<Publication, "key" | "name">,
  replaced: number | undefined,
): Promise<GalleryLevel> {
  const request: Publication = { ...made, ...visitor(), name: playerName.value };
  return api(replaced ? `gallery/levels/${replaced}/edit` : "gallery/levels", request);
}

export function submitDesign(id: number, design: Submission["design"]): Promise<GalleryLevel> {
  const request: Submission = { design, ...visitor(), name: playerName.value };
  return api(`gallery/levels/${id}/scores`, request);
}

/** Makes a room with a copy of the level, and goes there. */
export async function openLevel(id: number, remix: boolean): Promise<void> {
  const request: GalleryRoom = { ...visitor(), remix };
  goTo(await api<RoomMade>(`gallery/levels/${id}/rooms`, request));
}

export function levelLink(id: number): string {
  return `gallery#level=${id}`;
}

/** The published level that a room's level is a copy of, to be played as it was. */
export function playedLevel(level: LevelId): { id: number; revision: number } | undefined {
  const [, id, revision] = /^gallery-(\d+)-(\d+)$/.exec(level) ?? [];
  return id ? { id: Number(id), revision: Number(revision) } : undefined;
}

/** The published level that a room's own level started as. */
export function remixedLevel(level: LevelId): number | undefined {
  return Number(/^own-remix-(\d+)$/.exec(level)?.[1]) || undefined;
}
