import type { Bundle } from "../content/bundle";
import type { Bytes } from "../content/objects";
import { clamp } from "../model/vec";
import { newPen } from "./surface";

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
const MAX_RASTERS = 4;

/** Rounds a size up to one of a few, so that zooming doesn't redraw every picture on each frame. */
export function stepUp(size: number): number {
  return 2 ** (Math.ceil(Math.log2(size) * 2) / 2);
}

export class Picture {
  private readonly rasters = new Map<number, HTMLCanvasElement>();
  private average: Uint8ClampedArray | undefined;

  constructor(
    readonly url: string,
    private readonly image: HTMLImageElement,
  ) {}

  /** A bitmap at least `pixels` across. Drawing an SVG itself would rasterise it each time. */
  raster(pixels: number): HTMLCanvasElement {
    const width = Math.ceil(stepUp(clamp(pixels, 8, 1024)));
    let raster = this.rasters.get(width);
    if (!raster) {
      const aspect = this.image.naturalHeight / this.image.naturalWidth || 1;
      const pen = newPen(width, Math.round(width * clamp(aspect, 0.25, 4)));
      pen.imageSmoothingQuality = "high";
      pen.drawImage(this.image, 0, 0, width, pen.canvas.height);
      raster = pen.canvas;
      if (this.rasters.size >= MAX_RASTERS) this.rasters.clear();
      this.rasters.set(width, raster);
    }
    return raster;
  }

  /** Its red, green, blue and alpha from afar. */
  get colour(): Uint8ClampedArray {
    if (!this.average) {
      const pen = newPen(1, 1);
      pen.imageSmoothingQuality = "high";
      pen.drawImage(this.raster(16), 0, 0, 1, 1);
      this.average = pen.getImageData(0, 0, 1, 1).data.fill(255, 3);
    }
    return this.average;
  }
}

export class Sound {
  constructor(readonly url: string) {}
}

export type Media = Picture | Sound;
export type Content = Bundle<Media>;

/** Roots share what didn't change, so a file's memory is freed when no root holds it any more. */
const unused = new FinalizationRegistry<string>((url) => URL.revokeObjectURL(url));

export async function decodeMedia(path: string, bytes: Bytes): Promise<Media> {
  const type = TYPES.get(path.slice(path.lastIndexOf(".") + 1).toLowerCase());
  if (!type) throw new Error(`${path} is neither a picture nor a sound`);
  const url = URL.createObjectURL(new Blob([bytes], { type }));
  const image = type.startsWith("image/") && Object.assign(new Image(), { src: url });
  const media = image ? new Picture(url, image) : new Sound(url);
  unused.register(media, url);
  // Unlike `decode()`, these events come in a hidden tab too.
  if (image) await new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
  return media;
}

export function pictureOf(
  { assets }: Pick<Content, "assets">,
  path: string | undefined,
): Picture | undefined {
  const media = path === undefined ? undefined : assets.get(path);
  return media instanceof Picture ? media : undefined;
}
