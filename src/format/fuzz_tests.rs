//! Arbitrary and mutated bytes for each kind of file.

use std::{collections::BTreeMap, fs, path::Path};

use super::*;
use crate::{
    fuzz,
    model::{Outcome, Overlay},
    world::World,
};

fn files_in(folder: &str, ending: &str) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.to_string_lossy().ends_with(ending));
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

/// Whatever is said of a file must also be fit to print.
fn check<T>(samples: &[Vec<u8>], rounds: usize, read: impl Fn(TextFile) -> Result<T>) {
    fuzz::check(samples, rounds, |bytes| {
        let read = TextFile::decode("file", bytes).and_then(&read);
        read.inspect_err(|error| assert!(!error.report(false).contains('\x1b'))).is_ok()
    });
}

#[test]
fn levels() {
    let world = World::base();
    check(&files_in("world/levels", ".toml"), 1_500, |file| {
        let file = read_level(&file, "level", world.catalogue())?;
        Ok(world.board(&file.level, &Overlay::default()))
    });
}

#[test]
fn designs() {
    let world = World::base();
    let mut samples = files_in("world/solutions", ".toml");
    samples.push(
        b"[runes]\na = { kind = 'spark', at = [5, -5] }\nb = { kind = 'not', in = 'a' }".into(),
    );
    check(&samples, 1_500, |file| DesignFile::read(file, world.catalogue()));
}

#[test]
fn worlds() {
    check(&files_in("world", "world.toml"), 1_000, |file| read_world(&file));
}

#[test]
fn animations() {
    let mut samples = files_in("assets/tiles", ANIMATION_ENDING);
    samples
        .push(b"pictures = ['a.png', 'b.svg']\ncolumns = 4\nrows = 2\nframes = 9\nfps = 12".into());
    check(&samples, 1_000, |file| read_animation(&file));
}

#[test]
fn replays() {
    let design = "on = { kind = 'spark' }\ngo = { kind = 'move', in = 'on' }";
    let replay = Replay {
        outcome: Some(Outcome::Lost),
        loop_from: Some(1),
        draws: vec![vec![], vec![1, 0]],
        design: World::base().read_design(design),
        level: "map = '@ X'".into(),
        rules: BTreeMap::from([(WORLD_FILE.into(), "id = 'base'".into())]),
    };
    check(&[replay.to_json().into()], 1_500, |file| Replay::read(&file));
}
