//! A level's file.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Diagnostic, Result, Severity, TextFile,
    design::read_runes,
    placement::{Placements, facings},
    toml::{Node, keys_of},
    tutorial::read_tutorial,
};
use crate::model::*;

/// In a map: the world's ground, with a wisp on it.
pub const WISP_GLYPH: char = '@';

pub struct LevelFile {
    pub level: Level,
    pub text: String,
    pub warnings: Vec<Diagnostic>,
}

/// `id` stands in for a missing name.
pub fn read_level(file: &TextFile, id: &str, catalogue: &Catalogue) -> Result<LevelFile> {
    let document = file.parse()?;
    let top = Node::root(file, &document).keyed(&[
        "name",
        "goal",
        "order",
        "chapter",
        "hints",
        "par",
        "allow",
        "max_runes",
        "limit",
        "sandbox",
        "murphy",
        "facing",
        "map",
        "place",
        "variant",
        "mechanics",
        "runes",
        "tutorial",
    ])?;
    let map = top.need("map")?;
    let (rows, wisps) = read_map(map, catalogue)?;
    let mut warnings = Vec::new();
    let mut level = Level {
        name: top.read("name", |name| name.prose(MAX_LEVEL_NAME))?.unwrap_or_else(|| id.into()),
        goal: top.read("goal", |goal| goal.prose(MAX_GOAL))?.unwrap_or_default(),
        order: top.read("order", |it| it.number(-MAX_ORDER..=MAX_ORDER))?.unwrap_or(DEFAULT_ORDER),
        chapter: top.read("chapter", |it| it.prose(MAX_CHAPTER))?.filter(|it| !it.is_empty()),
        hints: top.read("hints", read_hints)?.unwrap_or_default(),
        tutorial: Vec::new(),
        par: top.read("par", read_par)?.unwrap_or_default(),
        allow: top.read("allow", |it| read_allowed(it, catalogue, &mut warnings))?,
        max_runes: top.read("max_runes", count_of_runes)?,
        limit: top.read("limit", count_of_steps)?,
        sandbox: top.read("sandbox", |it| it.flag())?.unwrap_or(false),
        murphy: top.read("murphy", |it| it.flag())?.unwrap_or(true),
        rows,
        placements: Vec::new(),
        variants: Vec::new(),
        mechanics: top.read("mechanics", |it| read_mechanics(it, catalogue))?.unwrap_or_default(),
        design: Design::default(),
    };

    let mut own = Placements::new(&level, catalogue);
    let facing = facings(top.get("facing"))?;
    wisps.into_iter().try_for_each(|at| own.add_wisp(map, vec![at], facing.clone()))?;
    top.items("place").into_iter().try_for_each(|place| own.add(place))?;
    let mut variants = Vec::new();
    let mut wisp_count = None;
    for node in top.items("variant") {
        let mut variant = own.variant();
        node.keyed(&["place"])?
            .items("place")
            .into_iter()
            .try_for_each(|place| variant.add(place))?;
        if *wisp_count.get_or_insert(variant.wisps()) != variant.wisps() {
            return node.fail("every variant must place the same number of wisps");
        }
        variants.push(variant.finish()?);
        if variants.len() > MAX_VARIANTS
            || variants.iter().map(Vec::len).sum::<usize>() > MAX_PLACEMENTS
        {
            return node.fail(format!(
                "a level has at most {MAX_VARIANTS} variants, with {MAX_PLACEMENTS} placements"
            ));
        }
    }
    if wisp_count.unwrap_or(own.wisps()) == 0 && !level.sandbox {
        return map.fail(format!("this level has no wisp: put a `{WISP_GLYPH}` where it starts"));
    }
    (level.placements, level.variants) = (own.finish()?, variants);

    // A rune's file may come and go without taking the level with it.
    match top.read("runes", |runes| read_runes(runes, catalogue)) {
        Ok(design) => level.design = design.map(|(design, _)| design).unwrap_or_default(),
        Err(error) => warnings.push(warning(*error, "new rooms start with an empty loom")),
    }
    match top.read("tutorial", |it| read_tutorial(it, &level, catalogue)) {
        Ok(lessons) => level.tutorial = lessons.unwrap_or_default(),
        Err(error) => warnings.push(warning(*error, "the level has no tutorial")),
    }
    Ok(LevelFile { level, text: file.text.clone(), warnings })
}

fn warning(error: Diagnostic, consequence: &str) -> Diagnostic {
    let message = format!("{}, so {consequence}", error.message);
    Diagnostic { severity: Severity::Warning, message, ..error }
}

fn count_of_runes(node: Node) -> Result<u32> {
    Ok(node.number(1..=MAX_RUNES as i32)? as u32)
}

fn count_of_steps(node: Node) -> Result<u32> {
    Ok(node.number(1..=MAX_LIMIT as i32)? as u32)
}

fn read_hints(list: Node) -> Result<Vec<String>> {
    let hints = list.items();
    match hints.get(MAX_HINTS) {
        Some(extra) => extra.fail(format!("a level has at most {MAX_HINTS} hints")),
        None => hints.iter().map(|hint| hint.prose(MAX_HINT)).collect(),
    }
}

fn read_par(table: Node) -> Result<Par> {
    let par = table.keyed(&["runes", "steps"])?;
    Ok(Par { runes: par.read("runes", count_of_runes)?, steps: par.read("steps", count_of_steps)? })
}

/// A rune that the rules lack is only warned of, since its file may come back.
fn read_allowed(
    list: Node,
    catalogue: &Catalogue,
    warnings: &mut Vec<Diagnostic>,
) -> Result<BTreeSet<Name>> {
    let mut allowed = BTreeSet::new();
    for item in list.items() {
        item.text()?;
        match item.among("rune", catalogue.runes.iter().map(|rune| &*rune.kind.id)) {
            Ok(index) => drop(allowed.insert(catalogue.runes[index].kind.id.clone())),
            Err(error) => warnings.push(warning(*error, "the palette can't offer it")),
        }
    }
    Ok(allowed)
}

/// Gives the rows, and the wisps' cells in reading order.
fn read_map(map: Node, catalogue: &Catalogue) -> Result<(Vec<Vec<Name>>, Vec<Cell>)> {
    let tiles: BTreeMap<char, &Name> =
        catalogue.tiles.iter().filter_map(|tile| Some((tile.glyph?, &tile.kind.id))).collect();
    let (mut rows, mut wisps) = (Vec::new(), Vec::new());
    for line in map.text()?.lines().filter(|line| !line.trim().is_empty()) {
        let mut row = Vec::new();
        for (offset, glyph) in line.char_indices().filter(|(_, glyph)| !glyph.is_whitespace()) {
            if row.len().max(rows.len()) >= MAX_MAP_SIDE.into() {
                return map.fail(format!("a map has at most {MAX_MAP_SIDE} columns and rows"));
            }
            let at = Cell(row.len() as u16, rows.len() as u16);
            wisps.extend((glyph == WISP_GLYPH).then_some(at));
            let tile = if glyph == WISP_GLYPH {
                Some(&catalogue.ground)
            } else {
                tiles.get(&glyph).copied()
            };
            let Some(tile) = tile else {
                // The line is found again in the file unless it was written with escapes.
                let span = map.value.span();
                let start =
                    map.file.text[span.clone()].find(line).map(|it| span.start + it + offset);
                let span = start.map_or(span, |start| start..start + glyph.len_utf8());
                let error =
                    map.file.error(span, format!("no tile has the glyph `{glyph}`, at {at}"));
                let known = tiles.iter().map(|(glyph, tile)| format!("`{glyph}` {tile}"));
                return Err(error
                    .with_help(format!(
                        "choose from `@` wisp, {}",
                        known.collect::<Vec<_>>().join(", ")
                    ))
                    .into());
            };
            row.push(tile.clone());
        }
        rows.push(row);
    }
    if rows.is_empty() { map.fail("the map is empty") } else { Ok((rows, wisps)) }
}

fn read_mechanics(table: Node, catalogue: &Catalogue) -> Result<BTreeMap<Name, Option<Settings>>> {
    let mechanic = |entry: Node| {
        let index =
            entry.key_among("mechanic", catalogue.mechanics.iter().map(|it| &*it.kind.id))?;
        let kind = &catalogue.mechanics[index].kind;
        let settings = match entry.flag() {
            Ok(on) => on.then(Settings::new),
            Err(_) if entry.entries().is_err() => {
                return entry.wrong("true, false or a table of settings");
            }
            Err(_) => Some(entry.keyed(&keys_of(kind, &[]))?.settings(kind, catalogue)?),
        };
        Ok((kind.id.clone(), settings))
    };
    table.entries()?.into_iter().map(mechanic).collect()
}
