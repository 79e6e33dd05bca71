//! The files under `derived/`: what the server works out for clients, which can't run Luau.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use bytes::Bytes;
use serde::Serialize;

use super::{World, files::solutions_folder};
use crate::{
    content::{Snapshot, Store},
    format::Diagnostic,
    model::{Level, LevelEntry, LevelId, LevelSheet},
    rules::Rules,
    sim::{Class, RuleId, Scripts, bits},
};

/// `previous` has the same catalogue.
pub(super) fn publish(
    world: &World,
    store: &Store,
    previous: Option<&World>,
) -> Result<Snapshot, Vec<Diagnostic>> {
    let entries: Vec<_> = world.levels().map(|(id, level)| entry(id, level)).collect();
    let mut files = vec![
        ("derived/catalogue.json".to_owned(), json(world.catalogue())),
        ("derived/levels.json".to_owned(), json(&entries)),
    ];
    let animations = world.survey.animations();
    if !animations.is_empty() {
        files.push(("derived/animations.json".to_owned(), json(&animations)));
    }
    for (id, loaded) in &world.levels {
        let path = format!("derived/levels/{id}.json");
        let same = previous.filter(|old| {
            Arc::ptr_eq(&old.rules, &world.rules)
                && old.levels.get(id).is_some_and(|old| Arc::ptr_eq(&old.file, &loaded.file))
        });
        let known = same.and_then(|old| store.get(old.published.file(&path)?.hash).ok()?);
        files.push((
            path,
            known.unwrap_or_else(|| json(&sheet(&world.rules, id, &loaded.file.level))),
        ));
    }
    (without_solutions(&world.source).with_files(store, files))
        .map_err(|error| vec![Diagnostic::error("derived", error.to_string())])
}

fn without_solutions(source: &Snapshot) -> Snapshot {
    let files = source.files("world");
    let folders: BTreeSet<_> =
        files.iter().filter_map(|(path, _)| solutions_folder(path)).collect();
    folders.into_iter().fold(source.clone(), |rest, folder| rest.without(folder))
}

fn json(value: &impl Serialize) -> Bytes {
    serde_json::to_vec(value).expect("these types have only text for keys").into()
}

fn entry(id: &LevelId, level: &Level) -> LevelEntry {
    LevelEntry {
        id: id.clone(),
        name: level.name.clone(),
        goal: level.goal.clone(),
        sandbox: level.sandbox,
        chapter: level.chapter.clone(),
        par: level.par,
    }
}

fn sheet(rules: &Rules, id: &LevelId, level: &Level) -> LevelSheet {
    let tiles = rules.book().catalogue.tiles.iter();
    let glyphs: BTreeMap<_, _> =
        tiles.filter_map(|tile| Some((&tile.kind.id, tile.glyph?))).collect();
    LevelSheet {
        entry: entry(id, level),
        limit: level.limit,
        hints: level.hints.clone(),
        tutorial: level.tutorial.clone(),
        allow: level.allow.as_ref().map(|kinds| kinds.iter().cloned().collect()),
        max_runes: level.max_runes,
        width: level.width(),
        height: level.height(),
        rows: level.rows.iter().map(|row| row.iter().map(|tile| glyphs[tile]).collect()).collect(),
        placed: level.sample_deal(),
        max_wisps: level.max_wisps(),
        assets: assets(rules, level),
    }
}

/// Those of every rule that can come into play: in a sandbox, anything may be painted or dropped.
fn assets(rules: &Rules, level: &Level) -> Vec<String> {
    let book = rules.book();
    let catalogue = &book.catalogue;
    let placed = level.variants.iter().flatten().chain(&level.placements).map(|it| &it.kind);
    let named: BTreeSet<_> =
        level.rows.iter().flatten().chain(placed).chain([&catalogue.edge]).collect();
    let is_present = |rule: &RuleId| match rule.0 {
        Class::Rune => true,
        Class::Tile | Class::Creature => level.sandbox || named.contains(&book.kind(*rule).id),
        Class::Mechanic => level.settings_of(&catalogue.mechanics[rule.1]).is_some(),
    };
    let all = Class::ALL.into_iter().flat_map(|class| book.rules(class));
    let mut present: Vec<RuleId> = all.filter(is_present).collect();
    let mut assets = BTreeSet::from([&catalogue.wisp]);
    let mut seen = 0;
    while let Some(&rule) = present.get(seen) {
        let mentions = rules.mentions(rule);
        assets.extend(&mentions.assets);
        assets.extend(bits(mentions.marks.into()).map(|mark| &catalogue.marks[mark].sprite));
        let made: Vec<_> = mentions.kinds.iter().filter(|kind| !present.contains(kind)).collect();
        present.extend(made);
        seen += 1;
    }
    assets.into_iter().cloned().collect()
}
