//! The rules that a replay carries with it.

use std::{collections::BTreeMap, sync::Arc};

use super::World;
use crate::{
    format::{Diagnostic, Replay, TextFile, WORLD_FILE, read_level, read_world},
    model::Overlay,
    rules::{Rules, Source, Sources, Trial},
    sim::{Board, Program, Scripts},
};

impl World {
    /// For [`Replay::rules`].
    pub fn rule_texts(&self) -> BTreeMap<String, String> {
        let sources = self.rules.sources().iter().map(|it| (it.path.clone(), it.text.clone()));
        sources.chain([(WORLD_FILE.into(), self.basics.text.clone())]).collect()
    }
}

pub fn program_of(replay: &Replay) -> Result<Arc<Program>, Vec<Diagnostic>> {
    let only = |error: Box<Diagnostic>| vec![*error];
    let file = |path: &str, text: &str| TextFile { path: path.into(), text: text.into() };
    let basics = replay.rules.get(WORLD_FILE).map_or("", |text| text);
    let basics = read_world(&file(WORLD_FILE, basics)).map_err(only)?;
    let mut sources = Sources::default();
    for (path, text) in replay.rules.iter().filter(|(path, _)| *path != WORLD_FILE) {
        sources.insert(Source::compile(path.clone(), text.clone()).map_err(only)?.into());
    }
    let rules = Arc::new(Rules::load(sources, &basics, None, Trial::All)?);
    let level = read_level(&file("level", &replay.level), "level", &rules.book().catalogue);
    let board = Board::new(rules, &level.map_err(only)?.level, &Overlay::default());
    Ok(Arc::new(Program::new(board.into(), &replay.design)))
}
