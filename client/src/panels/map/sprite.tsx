import type { JSX } from "preact";
import { type Content, pictureOf } from "../../canvas/media";

export function Sprite({ content, path }: { content: Content; path?: string }): JSX.Element {
  // Read so that a picture that comes late is shown.
  void content.assets.arrivals.value;
  const url = pictureOf(content, path)?.url;
  return url ? <img class="sprite" src={url} alt="" draggable={false} /> : <span class="sprite" />;
}
