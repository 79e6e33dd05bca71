import type { LevelId, WorldId } from "../protocol/generated";

/** All that a design link holds. It names no room. */
export interface LinkedDesign {
  readonly world: WorldId;
  readonly level: LevelId;
  readonly code: string;
}

/** Relative to the lobby. */
export function designLink({ world, level, code }: LinkedDesign): string {
  // Two underscores would make a chat set what lies between them in italics.
  const plain = (id: string): string => encodeURIComponent(id).replaceAll("_", "%5F");
  return `design#${plain(world)}/${plain(level)}/${code}`;
}

/** `code` is as it came, and may have anything in and after it. */
export function designInLink(hash: string): LinkedDesign | undefined {
  const [, world, level, code] = /^#([^/]+)\/([^/]+)\/(.+)$/s.exec(hash) ?? [];
  if (!world || !level || !code) return undefined;
  try {
    const id = (text: string): string => decodeURIComponent(text).replace(/[\s>]/g, "");
    return { world: id(world), level: id(level), code };
  } catch {
    return undefined;
  }
}
