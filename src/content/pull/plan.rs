//! What must change in a folder, and whether all of that is a pull's to change.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use foldhash::{HashMap, HashSet};

use super::{failed_at, in_parallel, record::Written};
use crate::content::{Error, Hash, Object, disk::unless_absent};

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
    /// With the time when it was modified.
    File(Object, SystemTime),
    Folder,
    /// A link or a device at this path, or anything but a folder on the way to it.
    Obstacle(&'a str),
}

impl Plan {
    pub fn new(dir: &Path, wanted: &[(String, Object)], written: &Written) -> Result<Self, Error> {
        let wanted_paths: HashSet<&str> = wanted.iter().map(|(path, _)| &**path).collect();
        let unwanted = written.paths().filter(|it| !wanted_paths.contains(it));
        let paths: Vec<&str> = unwanted.clone().chain(wanted_paths.iter().copied()).collect();
        let found: HashMap<_, _> =
            in_parallel(super::WORKERS, paths, |path| Ok((path, look(dir, path)?)))?
                .into_iter()
                .collect();

        let (mut plan, mut going, mut in_the_way) =
            (Self::default(), HashSet::default(), BTreeSet::new());
        for path in unwanted {
            match found[path] {
                Found::File(file, modified) if written.holds(path, file.hash, modified) => {
                    going.insert(dir.join(path));
                    plan.remove.push(path.to_owned());
                }
                Found::File(..) => plan.kept.push(path.to_owned()),
                _ => {}
            }
        }
        for (path, file) in wanted {
            match found[&**path] {
                Found::File(there, _) if there == *file => continue,
                Found::File(there, modified) if written.holds(path, there.hash, modified) => {}
                Found::Nothing => {}
                Found::Obstacle(at) if going.contains(&dir.join(at)) => {}
                Found::Obstacle(at) => drop(in_the_way.insert(dir.join(at))),
                Found::File(..) => drop(in_the_way.insert(dir.join(path))),
                Found::Folder => {
                    let folder = dir.join(path);
                    in_the_way.extend(staying(&folder, &going).map_err(failed_at(&folder))?);
                }
            }
            plan.put.push((path.clone(), *file));
        }
        if !in_the_way.is_empty() {
            return Err(Error::InTheWay(in_the_way.into_iter().collect()));
        }
        for (path, found) in found {
            if let Found::File(file, _) = found {
                plan.at_hand.insert(file.hash, dir.join(path));
            }
        }
        Ok(plan)
    }
}

/// What is at `path`. It follows no link, so nothing outside `dir` is ever taken for its own.
pub(super) fn look<'a>(dir: &Path, path: &'a str) -> Result<Found<'a>, Error> {
    if cfg!(windows) && path.contains(':') {
        return Err(Error::BadPath {
            path: path.into(),
            reason: "Windows reads `:` as a drive".into(),
        });
    }
    let look = || {
        for end in path.match_indices('/').map(|(end, _)| end).chain([path.len()]) {
            let (here, is_last) = (dir.join(&path[..end]), end == path.len());
            match unless_absent(here.symlink_metadata())? {
                None => return Ok(Found::Nothing),
                Some(found) if found.is_dir() => {}
                Some(found) if found.is_file() && is_last => {
                    let file = File::open(here)?;
                    let (hash, size) = Hash::of_reader(&file)?;
                    return Ok(Found::File(Object { hash, size }, file.metadata()?.modified()?));
                }
                Some(_) => return Ok(Found::Obstacle(&path[..end])),
            }
        }
        Ok(Found::Folder)
    };
    look().map_err(|cause| Error::Read { path: dir.join(path), cause })
}

/// What keeps `folder` from vanishing with the files that are `going`. If it holds none of those,
/// that is the folder itself, which is someone else's.
fn staying(folder: &Path, going: &HashSet<PathBuf>) -> io::Result<Vec<PathBuf>> {
    let (mut stays, mut loses_any) = (Vec::new(), false);
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if going.contains(&path) {
            loses_any = true;
        } else if entry.file_type()?.is_dir() {
            let below = staying(&path, going)?;
            loses_any |= below != [path];
            stays.extend(below);
        } else {
            stays.push(path);
        }
    }
    Ok(if loses_any { stays } else { vec![folder.to_owned()] })
}
