import type { Bundle } from "../content/bundle";
import { Decoded } from "../content/decoded";
import type { Bytes } from "../content/download";
import type { Animation } from "../protocol/generated";
import { Picture } from "./picture";
import { prefersStillness } from "./screen";
import type { Pass } from "./surface";

const TYPES = new Map([
  ["svg", "image/svg+xml"],
  ["png", "image/png"],
  ["jpg", "image/jpeg"],
  ["jpeg", "image/jpeg"],
  ["webp", "image/webp"],
  ["gif", "image/gif"],
  ["wav", "audio/wav"],
  ["ogg", "audio/ogg"],
  ["mp3", "audio/mpeg"],
]);

export class Sound {
  constructor(readonly url: string) {}

  free(): void {
    URL.revokeObjectURL(this.url);
  }
}

class Reel {
  constructor(
    readonly frames: readonly Picture[],
    readonly frameMs: number,
  ) {}

  free(): void {
    for (const frame of this.frames) frame.free();
  }
}

export type Media = Picture | Reel | Sound;
export type Content = Bundle<Media>;
type HasAssets = Pick<Content, "assets">;

async function decode(path: string, bytes: Bytes): Promise<Media> {
  const type = TYPES.get(path.slice(path.lastIndexOf(".") + 1).toLowerCase());
  if (!type) throw new Error(`${path} is neither a picture nor a sound`);
  const url = URL.createObjectURL(new Blob([bytes], { type }));
  if (type.startsWith("audio/")) return new Sound(url);
  const image = Object.assign(new Image(), { src: url });
  try {
    // Unlike `decode()`, these events come in a hidden tab too.
    await new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
  } catch (error) {
    URL.revokeObjectURL(url);
    throw error;
  }
  return new Picture(image);
}

function animate({ columns, rows, frames, fps }: Animation, media: Media[]): Reel {
  const cells = media
    .filter((each) => each instanceof Picture)
    .flatMap((picture) =>
      Array.from({ length: columns * rows }, (_, index) => picture.frame({ columns, rows, index })),
    );
  return new Reel(cells.slice(0, frames), 1000 / fps);
}

export const decodedMedia = new Decoded<Media>({ decode, animate, free: (media) => media.free() });

function mediaOf({ assets }: HasAssets, path: string | undefined): Media | undefined {
  return path === undefined ? undefined : assets.get(path);
}

/** Of an animation, the first frame. */
export function pictureOf(content: HasAssets, path: string | undefined): Picture | undefined {
  const media = mediaOf(content, path);
  if (media instanceof Reel) return media.frames[0];
  return media instanceof Picture ? media : undefined;
}

function movingReel(content: HasAssets, path: string | undefined): Reel | undefined {
  const media = mediaOf(content, path);
  return media instanceof Reel && media.frames.length > 1 && !prefersStillness()
    ? media
    : undefined;
}

export function isMoving(content: HasAssets, path: string | undefined): boolean {
  return movingReel(content, path) !== undefined;
}

/** Of an animation that began at `start`, the frame that is due. It asks for a pass for the next. */
export function pictureNow(
  { now, again }: Pick<Pass, "now" | "again">,
  content: HasAssets,
  path: string | undefined,
  start = 0,
): Picture | undefined {
  const reel = movingReel(content, path);
  if (!reel) return pictureOf(content, path);
  const { frames, frameMs } = reel;
  const age = Math.max(0, now - start);
  again(frameMs - (age % frameMs));
  return frames[Math.floor(age / frameMs) % frames.length];
}
