//! Writes a level's file, as a person would have.

use std::collections::BTreeMap;

use super::{
    TextFile, WISP_GLYPH,
    design_writer::{key, quoted},
    read_level,
};
use crate::model::*;

impl Overlay {
    /// A made level, held to all that a level's file is. An error says what to mend.
    pub fn to_level(&self, catalogue: &Catalogue) -> Result<Level, String> {
        self.to_file(catalogue).map(|(level, _)| level)
    }

    /// A made level, and the text of a file that reads as just that.
    pub fn to_file(&self, catalogue: &Catalogue) -> Result<(Level, String), String> {
        self.check().map_err(|error| error.to_string())?;
        let level = self.as_written(catalogue);
        if !level.sandbox && !level.has_a_wisp() {
            return Err("this level has no wisp: place one where it starts".into());
        }
        let text = write_level(&level, catalogue);
        let file = TextFile::decode("level.toml", text.as_bytes());
        let read = file.and_then(|file| read_level(&file, &level.name, catalogue));
        read.map(|file| (file.level, text)).map_err(|error| error.message)
    }
}

/// Every tile in the level's rows has a glyph, or is the ground.
fn write_level(level: &Level, catalogue: &Catalogue) -> String {
    let (drawn, placed) = level.placements.split_at(wisps_to_draw(level, catalogue));
    let mut lines = properties(level);
    if let Some(first) = drawn.first().filter(|first| first.facing != [Facing::default()]) {
        lines.push(format!("facing = {}", facings(&first.facing)));
    }
    lines.push(format!("map = {}", map(level, drawn, catalogue)));
    if !level.mechanics.is_empty() {
        lines.push("\n[mechanics]".into());
    }
    for (id, chosen) in &level.mechanics {
        let value = match chosen {
            Some(chosen) if !chosen.is_empty() => table(settings(chosen)),
            _ => chosen.is_some().to_string(),
        };
        lines.push(format!("{} = {value}", key(id)));
    }
    for placement in placed {
        lines.push("\n[[place]]".into());
        lines.extend(fields(placement));
    }
    for variant in &level.variants {
        let places = variant.iter().map(|it| format!("  {},\n", table(fields(it))));
        lines.push(format!("\n[[variant]]\nplace = [\n{}]", places.collect::<String>()));
    }
    lines.join("\n") + "\n"
}

fn properties(level: &Level) -> Vec<String> {
    let line = |key: &str, value: Option<String>| value.map(|value| format!("{key} = {value}"));
    let number = |key, value: Option<u32>| line(key, value.map(|it| it.to_string()));
    let par = [number("runes", level.par.runes), number("steps", level.par.steps)];
    let hints: String = level.hints.iter().map(|hint| format!("  {},\n", quoted(hint))).collect();
    let lines = [
        line("name", Some(quoted(&level.name))),
        line("goal", (!level.goal.is_empty()).then(|| quoted(&level.goal))),
        line("chapter", level.chapter.as_deref().map(quoted)),
        line("order", (level.order != DEFAULT_ORDER).then(|| level.order.to_string())),
        line("sandbox", level.sandbox.then(|| "true".into())),
        line("murphy", (!level.murphy).then(|| "false".into())),
        number("limit", level.limit),
        line("par", (level.par != Par::default()).then(|| table(par.into_iter().flatten()))),
        line("allow", level.allow.as_ref().map(|runes| list(runes.iter().map(|it| quoted(it))))),
        number("max_runes", level.max_runes),
        line("hints", (!hints.is_empty()).then(|| format!("[\n{hints}]"))),
    ];
    lines.into_iter().flatten().collect()
}

/// How many of the first placements are wisps that an `@` can stand for, and keep their numbers.
fn wisps_to_draw(level: &Level, catalogue: &Catalogue) -> usize {
    let mut last = None;
    let fits = |it: &&Placement| {
        let [Cell(column, row)] = it.at[..] else { return false };
        &*it.kind == WISP
            && it.facing == level.placements[0].facing
            && level.rows[usize::from(row)][usize::from(column)] == catalogue.ground
            && last.replace((row, column)) < Some((row, column))
    };
    level.placements.iter().take_while(fits).count()
}

fn map(level: &Level, wisps: &[Placement], catalogue: &Catalogue) -> String {
    let tiles = catalogue.tiles.iter();
    let glyphs: BTreeMap<_, _> = tiles.filter_map(|it| Some((&it.kind.id, it.glyph?))).collect();
    let mut rows: Vec<Vec<char>> = (level.rows.iter())
        .map(|row| row.iter().map(|tile| *glyphs.get(tile).unwrap_or(&WISP_GLYPH)).collect())
        .collect();
    for Cell(column, row) in wisps.iter().map(|wisp| wisp.at[0]) {
        rows[usize::from(row)][usize::from(column)] = WISP_GLYPH;
    }
    let mut text = String::new();
    for (index, row) in rows.iter().enumerate() {
        let cells: Vec<String> = row.iter().map(char::to_string).collect();
        text += &format!("{}{}\n", " ".repeat(index % 2), cells.join(" "));
    }
    // Spaces keep any three quotes apart, so only a backslash needs the literal kind of string.
    let quotes = if text.contains('\\') { "'''" } else { "\"\"\"" };
    format!("{quotes}\n{text}{quotes}")
}

fn fields(Placement { kind, at, facing, settings: chosen, .. }: &Placement) -> Vec<String> {
    let cells = at.iter().map(|Cell(column, row)| format!("[{column}, {row}]")).collect();
    let mut fields = vec![format!("kind = {}", quoted(kind)), format!("at = {}", one_of(cells))];
    if *facing != [Facing::default()] {
        fields.push(format!("facing = {}", facings(facing)));
    }
    fields.extend(settings(chosen));
    fields
}

fn settings(chosen: &Settings) -> impl Iterator<Item = String> {
    chosen.iter().map(|(name, value)| format!("{} = {value}", key(name)))
}

fn facings(facings: &[Facing]) -> String {
    one_of(facings.iter().map(|facing| quoted(Facing::NAMES[*facing as usize])).collect())
}

fn one_of(mut choices: Vec<String>) -> String {
    if choices.len() == 1 { choices.remove(0) } else { list(choices) }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

fn table(fields: impl IntoIterator<Item = String>) -> String {
    format!("{{ {} }}", Vec::from_iter(fields).join(", "))
}
