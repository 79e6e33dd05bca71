//! Worlds for tests: the base world, with some files changed.

use std::{
    path::Path,
    sync::{Arc, LazyLock},
};

use super::{FOLDERS, World};
use crate::{
    content::{Scanner, Store},
    format::{DesignFile, Diagnostic, TextFile, read_level},
    model::{Design, Level, Overlay},
    sim::Program,
};

static STORE: LazyLock<Store> = LazyLock::new(Store::memory);

impl World {
    pub fn base() -> Arc<Self> {
        static BASE: LazyLock<Arc<World>> = LazyLock::new(|| World::in_repository("."));
        BASE.clone()
    }

    pub fn in_repository(folder: &str) -> Arc<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        let scan = Scanner::new(folder).only(FOLDERS).store(STORE.clone()).scan().unwrap();
        sound(Self::load(&scan.snapshot, &STORE, None))
    }

    /// An empty text deletes the file.
    pub fn try_with(&self, files: &[(&str, &str)]) -> Result<Self, Vec<Diagnostic>> {
        let snapshot =
            files.iter().fold(self.source.clone(), |snapshot, &(path, text)| match text {
                "" => snapshot.without(path),
                _ => snapshot.with_files(&STORE, [(path.into(), text.to_owned().into())]).unwrap(),
            });
        Self::load(&snapshot, &STORE, Some(self))
    }

    #[track_caller]
    pub fn with(&self, files: &[(&str, &str)]) -> Arc<Self> {
        sound(self.try_with(files))
    }

    #[track_caller]
    pub fn read_level(&self, text: &str) -> Level {
        read_level(&file("level.toml", text), "level", self.catalogue()).unwrap().level
    }

    /// `runes` is what follows `[runes]`.
    #[track_caller]
    pub fn read_design(&self, runes: &str) -> Design {
        DesignFile::read(file("design.toml", &format!("[runes]\n{runes}")), self.catalogue())
            .unwrap()
            .design
    }

    #[track_caller]
    pub fn program(&self, level: &str, runes: &str) -> Arc<Program> {
        let board = self.board(&self.read_level(level), &Overlay::default());
        Arc::new(Program::new(board, &self.read_design(runes)))
    }
}

fn file(path: &str, text: &str) -> TextFile {
    TextFile::decode(path, text.as_bytes()).unwrap()
}

#[track_caller]
fn sound(loaded: Result<World, Vec<Diagnostic>>) -> Arc<World> {
    match loaded {
        Ok(world) => Arc::new(world),
        Err(errors) => panic!("{}", errors.iter().map(|it| it.report(false)).collect::<String>()),
    }
}
