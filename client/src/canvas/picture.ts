import { clamp } from "../model/vec";
import { newPen } from "./screen";

/** Rounds a size up to one of a few, so that zooming doesn't redraw every picture on each frame. */
export function stepUp(size: number): number {
  return 2 ** (Math.ceil(Math.log2(size) * 2) / 2);
}

/** One cell of the grid that an image is cut into, counted in reading order. */
interface Cut {
  readonly columns: number;
  readonly rows: number;
  readonly index: number;
}

const WHOLE: Cut = { columns: 1, rows: 1, index: 0 };
/** An animation has many frames, so each may keep less. */
const RASTERS = { whole: { most: 4, widest: 1024 }, frame: { most: 2, widest: 512 } };
const THUMBNAIL = 128;

export class Picture {
  private readonly rasters = new Map<number, HTMLCanvasElement>();
  private average: Uint8ClampedArray | undefined;
  private thumbnail: string | undefined;

  constructor(
    private readonly image: HTMLImageElement,
    private readonly cut = WHOLE,
  ) {}

  /** For an `<img>`. */
  get url(): string {
    if (this.cut === WHOLE) return this.image.src;
    this.thumbnail ??= this.raster(THUMBNAIL).toDataURL();
    return this.thumbnail;
  }

  frame(cut: Cut): Picture {
    return new Picture(this.image, cut);
  }

  /** A bitmap at least `pixels` across. Drawing an SVG itself would rasterise it each time. */
  raster(pixels: number): HTMLCanvasElement {
    const { most, widest } = this.cut === WHOLE ? RASTERS.whole : RASTERS.frame;
    const width = Math.ceil(stepUp(clamp(pixels, 8, widest)));
    let raster = this.rasters.get(width);
    if (!raster) {
      const { image } = this;
      const { columns, rows, index } = this.cut;
      const aspect = (image.naturalHeight * columns) / (image.naturalWidth * rows) || 1;
      const height = Math.round(width * clamp(aspect, 0.25, 4));
      const pen = newPen(width, height);
      const [left, top] = [(index % columns) * width, Math.floor(index / columns) * height];
      pen.imageSmoothingQuality = "high";
      // Browsers disagree on what a source rectangle means for an SVG, so the canvas does the cutting.
      pen.drawImage(image, -left, -top, width * columns, height * rows);
      raster = pen.canvas;
      if (this.rasters.size >= most) this.rasters.clear();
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

  free(): void {
    this.rasters.clear();
    if (this.cut === WHOLE) URL.revokeObjectURL(this.image.src);
  }
}
