//! A world's levels, and the designs that are meant to solve them.

use std::{collections::BTreeMap, sync::Arc};

use super::{Files, World, files::stem};
use crate::{
    format::{DesignFile, Diagnostic, LevelFile, Result, Severity, find_name, read_level},
    model::{Catalogue, LevelId},
};

pub(super) const LEVELS: &str = "world/levels";
pub(super) const SOLUTIONS: &str = "world/solutions";
const MAX_LEVELS: usize = 1_000;

#[derive(Clone)]
pub(super) struct LoadedLevel {
    pub path: String,
    pub file: Arc<LevelFile>,
}

/// `world/solutions/<level>.toml`, or `<level>.<anything>.toml` for a second one.
#[derive(Clone)]
pub struct Solution {
    pub path: String,
    pub read: Result<(LevelId, Arc<DesignFile>)>,
}

impl Solution {
    /// Players never see a solution, so a broken one doesn't keep a world from being played.
    pub(super) fn warning(&self) -> Option<Diagnostic> {
        let error = self.read.as_ref().err()?;
        Some(Diagnostic { severity: Severity::Warning, ..(**error).clone() })
    }
}

/// `previous` has the same catalogue.
pub(super) fn load(
    files: &Files,
    catalogue: &Catalogue,
    previous: Option<&World>,
    problems: &mut Vec<Diagnostic>,
) -> BTreeMap<LevelId, LoadedLevel> {
    let paths = files.with_extension(LEVELS, "toml");
    if !(1..=MAX_LEVELS).contains(&paths.len()) {
        let message = format!("a world has 1 to {MAX_LEVELS} levels, and here are {}", paths.len());
        problems.push(Diagnostic::error(LEVELS, message));
    }
    let mut levels = BTreeMap::<LevelId, LoadedLevel>::new();
    for path in paths.into_iter().take(MAX_LEVELS) {
        let read = || -> Result<_> {
            let words: Vec<&str> =
                stem(&path).split([' ', '.', '(', ')']).filter(|it| !it.is_empty()).collect();
            let id: LevelId = words.join("-").to_lowercase().parse().map_err(|error| {
                Diagnostic::error(&path, format!("a level is named after its file, and {error}"))
            })?;
            if id.is_made() {
                let reason = "names that start with `own-` or `gallery-` are for made levels";
                return Err(Diagnostic::error(&path, reason).with_help("rename the file").into());
            }
            if let Some(other) = levels.get(&id) {
                return Err(
                    Diagnostic::error(&path, format!("{} has the same name", other.path)).into()
                );
            }
            let known = previous.and_then(|old| old.levels.get(&id));
            let file = match known.filter(|known| known.path == path && files.is_unchanged(&path)) {
                Some(known) => known.file.clone(),
                None => Arc::new(read_level(&files.text(&path)?, stem(&path), catalogue)?),
            };
            Ok((id, file))
        };
        match read() {
            Ok((id, file)) => {
                problems.extend(file.warnings.iter().cloned());
                levels.insert(id, LoadedLevel { path, file });
            }
            Err(error) => problems.push(*error),
        }
    }
    levels
}

/// `previous` has the same catalogue.
pub(super) fn solutions(
    files: &Files,
    catalogue: &Catalogue,
    levels: &BTreeMap<LevelId, LoadedLevel>,
    previous: Option<&World>,
) -> Vec<Solution> {
    let read = |path: &str| -> Result<_> {
        let name = stem(path).split('.').next().unwrap_or_default();
        let index = find_name("level", name, levels.keys().map(|id| &**id)).map_err(|it| {
            Diagnostic::error(path, format!("a solution is named after its level: {}", it.message))
                .with_help(it.help)
        })?;
        if levels.values().nth(index).is_some_and(|level| level.file.level.sandbox) {
            return Err(
                Diagnostic::error(path, "a sandbox never ends, so it has no solution").into()
            );
        }
        let known = previous.and_then(|old| old.solutions.iter().find(|it| it.path == path));
        let design = match known.filter(|_| files.is_unchanged(path)).map(|known| &known.read) {
            Some(Ok((_, design))) => design.clone(),
            _ => Arc::new(DesignFile::read(files.text(path)?, catalogue)?),
        };
        Ok((levels.keys().nth(index).cloned().expect("it was just found"), design))
    };
    let paths = files.with_extension(SOLUTIONS, "toml").into_iter();
    paths.map(|path| Solution { read: read(&path), path }).collect()
}
