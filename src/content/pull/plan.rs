//! What must change in a folder, and whether all of that is a pull's to change.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use foldhash::{HashMap, HashSet};

use super::{failed_at, in_parallel};
use crate::content::{Error, Hash, Object, disk::unless_absent};

/// For each path, the versions that pulls have written there: one, unless a pull was cut short.
pub(super) type Written = BTreeMap<String, Vec<Hash>>;

#[derive(Default)]
pub(super) struct Plan {
    pub put: Vec<(String, Object)>,
    pub remove: Vec<String>,
    /// Files that the tree no longer has, and that someone has changed.
    pub kept: Vec<String>,
    /// Where the folder holds these bytes already.
    pub at_hand: HashMap<Hash, PathBuf>,
}

pub(super) enum Found<'a> {
    Nothing,
    File(Object),
    Folder,
    /// A link or a device at this path, or anything but a folder on the way to it.
    Obstacle(&'a str),
}

impl Plan {
    pub fn new(dir: &Path, wanted: &[(String, Object)], written: &Written) -> Result<Self, Error> {
        let wanted_paths: HashSet<&str> = wanted.iter().map(|(path, _)| &**path).collect();
        let unwanted = written.keys().map(|it| &**it).filter(|it| !wanted_paths.contains(it));
        let paths: Vec<&str> = unwanted.clone().chain(wanted_paths.iter().copied()).collect();
        let found: HashMap<_, _> =
            in_parallel(paths, |path| Ok((path, look(dir, path)?)))?.into_iter().collect();
        let is_ours = |path: &str, hash| written.get(path).is_some_and(|it| it.contains(&hash));

        let (mut plan, mut going, mut in_the_way) =
            (Self::default(), HashSet::default(), BTreeSet::new());
        for path in unwanted {
            match found[path] {
                Found::File(file) if is_ours(path, file.hash) => {
                    going.insert(dir.join(path));
                    plan.remove.push(path.to_owned());
                }
                Found::File(_) => plan.kept.push(path.to_owned()),
                _ => {}
            }
        }
        for (path, file) in wanted {
            match found[&**path] {
                Found::File(there) if there == *file => continue,
                Found::File(there) if is_ours(path, there.hash) => {}
                Found::Nothing => {}
                Found::Obstacle(at) if going.contains(&dir.join(at)) => {}
                Found::Folder
                    if empties(&dir.join(path), &going).map_err(failed_at(dir.join(path)))? => {}
                Found::Obstacle(at) => drop(in_the_way.insert(at)),
                Found::File(_) | Found::Folder => drop(in_the_way.insert(&**path)),
            }
            plan.put.push((path.clone(), *file));
        }
        if !in_the_way.is_empty() {
            return Err(Error::InTheWay(in_the_way.into_iter().map(|it| dir.join(it)).collect()));
        }
        for (path, found) in found {
            if let Found::File(file) = found {
                plan.at_hand.insert(file.hash, dir.join(path));
            }
        }
        Ok(plan)
    }
}

/// What is at `path`. It follows no link, so nothing outside `dir` is ever taken for its own.
pub(super) fn look<'a>(dir: &Path, path: &'a str) -> Result<Found<'a>, Error> {
    if cfg!(windows) && path.contains(':') {
        return Err(Error::BadPath { path: path.into(), reason: "Windows reads `:` as a drive" });
    }
    let look = || {
        for end in path.match_indices('/').map(|(end, _)| end).chain([path.len()]) {
            let (here, is_last) = (dir.join(&path[..end]), end == path.len());
            match unless_absent(here.symlink_metadata())? {
                None => return Ok(Found::Nothing),
                Some(found) if found.is_dir() => {}
                Some(found) if found.is_file() && is_last => {
                    let (hash, size) = Hash::of_reader(File::open(here)?)?;
                    return Ok(Found::File(Object { hash, size }));
                }
                Some(_) => return Ok(Found::Obstacle(&path[..end])),
            }
        }
        Ok(Found::Folder)
    };
    look().map_err(|source| Error::Read { path: dir.join(path), source })
}

/// Whether `folder` vanishes with the files that are `going`. An empty one is someone else's.
fn empties(folder: &Path, going: &HashSet<PathBuf>) -> io::Result<bool> {
    let mut held_any = false;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if !(going.contains(&path) || entry.file_type()?.is_dir() && empties(&path, going)?) {
            return Ok(false);
        }
        held_any = true;
    }
    Ok(held_any)
}
