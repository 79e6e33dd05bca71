import type { PeerId, Views } from "../protocol/generated";

/**
 * Whose views to show for someone who follows `leader`, who may follow another in turn. A ring of
 * followers has none, so nobody in it moves.
 */
export function viewsBehind(
  leader: PeerId,
  you: PeerId | undefined,
  viewsOf: (id: PeerId) => Views | undefined,
): Views | undefined {
  const passed = new Set([you]);
  for (let id = leader; !passed.has(id); ) {
    passed.add(id);
    const views = viewsOf(id);
    if (views?.follows === undefined) return views;
    id = views.follows;
  }
  return undefined;
}
