import type { Cell, LevelSheet, Name } from "../protocol/generated";
import { isDormantPaint } from "./dormancy";
import type { Draft } from "./draft";
import { cellKey } from "./hex";
import type { Kinds } from "./kinds";
import type { RunView } from "./run-view";

/** A level's own tiles, and what lies over them. */
export class Terrain {
  readonly width: number;
  readonly height: number;
  private readonly rows: Name[][];
  private readonly edge: Name;

  constructor(
    sheet: LevelSheet,
    private readonly kinds: Kinds,
  ) {
    const { catalogue } = kinds;
    const byGlyph = new Map(catalogue.tiles.map((tile) => [tile.glyph, tile.id]));
    this.width = sheet.width;
    this.height = sheet.height;
    this.edge = catalogue.edge;
    this.rows = sheet.rows.map((row) =>
      Array.from(row, (glyph) => byGlyph.get(glyph) ?? catalogue.ground),
    );
  }

  holds([column, row]: Cell): boolean {
    return column >= 0 && row >= 0 && column < this.width && row < this.height;
  }

  ownTile([column, row]: Cell): Name {
    return this.rows[row]?.[column] ?? this.edge;
  }

  /** What the run made of the cell, else what was painted on it, else the level's own. */
  tile(cell: Cell, paint: Draft["paint"], changes: RunView["cells"]): Name {
    const key = cellKey(cell);
    const painted = paint.get(key)?.[1];
    const awake = painted && !isDormantPaint(painted, this.kinds) ? painted.kind : undefined;
    return changes.get(key)?.tile ?? awake ?? this.ownTile(cell);
  }
}
