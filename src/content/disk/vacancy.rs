//! Whether a folder may become a store, so that a slip of the hand fills nobody's own folder.

use std::{
    fs,
    io::{self, ErrorKind},
    path::Path,
};

use super::{at, unless_absent};

/// A hash and a line feed.
const ROOT_BYTES: u64 = 65;

/// Passes a store, a part of one, and a folder that is absent or shows nothing.
pub(super) fn check(dir: &Path) -> io::Result<()> {
    if may_hold_a_store(dir).map_err(at(dir))? {
        return Ok(());
    }
    let reason = format!(
        "`{}` is no store, and is not empty; name a store, or a new or empty folder for one",
        dir.display()
    );
    Err(io::Error::new(ErrorKind::DirectoryNotEmpty, reason))
}

fn may_hold_a_store(dir: &Path) -> io::Result<bool> {
    let (names, objects, roots) = (shown(dir)?, dir.join("objects"), dir.join("roots"));
    // A folder of art may well have `objects/` too.
    let is_shard = |name: &String| name.len() == 2 && u8::from_str_radix(name, 16).is_ok();
    let has_objects = objects.is_dir() && {
        let shards = shown(&objects)?;
        shards.is_empty() || shards.iter().any(is_shard)
    };
    if has_objects && roots.is_dir() {
        return Ok(true);
    }
    let is_root =
        |name: &String| roots.join(name).metadata().is_ok_and(|it| it.len() == ROOT_BYTES);
    let has_roots = roots.is_dir() && shown(&roots)?.iter().all(is_root);
    Ok(names.iter().all(|name| name == "objects" && has_objects || name == "roots" && has_roots))
}

/// Without what a fresh disk or a fresh repository has.
fn shown(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in unless_absent(fs::read_dir(folder))?.into_iter().flatten() {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && name != "lost+found" {
            names.push(name);
        }
    }
    Ok(names)
}
