import type { JSX } from "preact";
import { EVERYTHING, searchGallery } from "../../app/gallery";
import { counted } from "../../model/wording";
import type { Lobby } from "../../protocol/generated";
import { Icon } from "../icon";
import { Cards } from "./card";
import { useAnswer } from "./use-answer";

const NEWEST = 4;

/** The gallery's newest levels, in the lobby. */
export function GalleryShelf({ lobby }: { lobby: Lobby }): JSX.Element | null {
  const { value: found } = useAnswer(() => searchGallery(EVERYTHING), []);
  if (!found?.found) return null;
  return (
    <section class="gallery-shelf" aria-label="Gallery">
      <h2>
        Gallery
        <small>Made by players, each with its leader boards.</small>
        <a class="button" href="gallery">
          Browse {counted(found.found, "level")}
          <Icon name="onward" />
        </a>
      </h2>
      <Cards cards={found.levels.slice(0, NEWEST)} lobby={lobby} />
    </section>
  );
}
