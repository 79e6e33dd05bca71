//! Reads a world's files out of a snapshot.

use std::{io::ErrorKind, path::Path, sync::Arc};

use bytes::Bytes;

use super::levels::{LEVELS, SOLUTIONS};
use crate::{
    content::{Object, Snapshot, Store},
    format::{Diagnostic, Result, TextFile, Unknown, WORLD_FILE},
    rules::{RULES, Source, Sources},
};

pub(super) struct Files<'a> {
    pub snapshot: &'a Snapshot,
    pub store: &'a Store,
    pub previous: Option<&'a Snapshot>,
}

pub(super) fn has_extension(path: &str, extension: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
}

/// The folder of solutions that `path` is in, even if its name has another case or lacks the `s`.
pub(super) fn solutions_folder(path: &str) -> Option<&str> {
    let (end, _) = path.match_indices('/').nth(1)?;
    let names = [SOLUTIONS, SOLUTIONS.trim_end_matches('s')];
    Some(&path[..end]).filter(|folder| names.iter().any(|name| folder.eq_ignore_ascii_case(name)))
}

impl Files<'_> {
    /// For a file or a folder.
    pub fn is_unchanged(&self, path: &str) -> bool {
        let object = |snapshot: &Snapshot| snapshot.file(path).or_else(|| snapshot.folder(path));
        self.previous.is_some_and(|previous| object(previous) == object(self.snapshot))
    }

    pub fn bytes(&self, path: &str, object: Object) -> Result<Bytes> {
        let problem = match self.store.get(object.hash) {
            Ok(Some(bytes)) => return Ok(bytes),
            Ok(None) => "it is missing from the content store".into(),
            Err(error) => error.to_string(),
        };
        Err(Diagnostic::error(path, format!("can't read this file: {problem}")).into())
    }

    pub fn text(&self, path: &str) -> Result<TextFile> {
        let object = self.snapshot.file(path).ok_or_else(|| {
            Diagnostic::error(path, "this file is missing")
                .with_help("`runeloom init DIR` makes a whole world")
        })?;
        TextFile::check_size(path, object.size)?;
        TextFile::decode(path, &self.bytes(path, object)?)
    }

    pub fn with_extension(&self, folder: &str, extension: &str) -> Vec<String> {
        let paths = self.snapshot.files(folder).into_iter().map(|(path, _)| path);
        paths.filter(|path| has_extension(path, extension)).collect()
    }

    pub fn sources(
        &self,
        previous: Option<&Sources>,
    ) -> std::result::Result<Sources, Vec<Diagnostic>> {
        let (mut sources, mut errors) = (Sources::default(), Vec::new());
        for path in self.with_extension(RULES, "luau") {
            let source = match previous
                .and_then(|old| old.get(&path))
                .filter(|_| self.is_unchanged(&path))
            {
                Some(compiled) => Ok(compiled.clone()),
                None => {
                    self.text(&path).and_then(|file| Source::compile(path, file.text)).map(Arc::new)
                }
            };
            match source {
                Ok(source) => sources.insert(source),
                Err(error) => errors.push(*error),
            }
        }
        if errors.is_empty() { Ok(sources) } else { Err(errors) }
    }

    /// Warns of files that look meant to count, and don't.
    pub fn strays(&self) -> Vec<Diagnostic> {
        let homes =
            ["runes", "tiles", "creatures", "mechanics"].map(|class| format!("{RULES}/{class}"));
        let homes = || homes.iter().map(|home| &**home).chain([LEVELS, SOLUTIONS]);
        let stray = |path: &str| {
            let folder = path.rsplit_once('/')?.0;
            let extension = if path.starts_with(RULES) { "luau" } else { "toml" };
            let is_home = homes().any(|home| home == folder);
            if is_home && !has_extension(path, extension) && !has_extension(path, "md") {
                return Some(format!("only files that end in `.{extension}` count here"));
            }
            if is_home {
                return None;
            }
            // The rules know best which of their own files count.
            let is_luau = has_extension(path, "luau") && !path.starts_with(&format!("{RULES}/"));
            let is_source = is_luau || has_extension(path, "toml");
            let Unknown { help, .. } = Unknown::new(
                "folder",
                folder.rsplit('/').next()?,
                homes().filter_map(|it| it.rsplit('/').next()),
            );
            let is_misspelt = help.starts_with("did you") && folder != RULES;
            let is_elsewhere =
                !homes().chain([RULES]).any(|home| path.starts_with(&format!("{home}/")));
            (is_source && path != WORLD_FILE && (is_misspelt || is_elsewhere)).then(|| {
                format!("rules and levels belong in {}", homes().collect::<Vec<_>>().join(", "))
            })
        };
        let warning = |(path, _): (String, Object)| {
            let help = stray(&path)?;
            let exposed =
                if solutions_folder(&path).is_none() { ", but players can fetch it" } else { "" };
            Some(
                Diagnostic::warning(path, format!("this file has no effect{exposed}"))
                    .with_help(help),
            )
        };
        self.snapshot.files("world").into_iter().filter_map(warning).collect()
    }
}

/// A file's name, without its folder or its extension.
pub fn stem(path: &str) -> &str {
    let file = path.rsplit('/').next().unwrap_or(path);
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

/// Puts every file of the built-in world into `store`.
pub fn built_in_files(store: &Store) -> std::result::Result<Snapshot, crate::content::Error> {
    let files = crate::embedded::world_files().map(|(path, bytes)| (path.into(), bytes.into()));
    Snapshot::empty().with_files(store, files)
}

/// Fails with what to do, unless `folder` holds a `world/` that can be looked at.
pub fn check_folder(folder: &Path) -> std::result::Result<(), String> {
    let shown = folder.display();
    match folder.join("world").metadata() {
        Ok(world) if world.is_dir() => Ok(()),
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            Err(format!("this user may not read `{shown}`, or a folder above it"))
        }
        _ => Err(format!(
            "`{shown}` holds no `world/` folder; name the folder that does, or make one with \
             `runeloom init DIR`"
        )),
    }
}
