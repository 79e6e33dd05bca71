//! Changing many files of a folder in one move.
//!
//! A twin of the folder is made of hard links, updated, and exchanged with it. The folder is then
//! updated out of sight and exchanged back, so that a shell or a watcher in it is not left in a
//! deleted one. At every moment its path shows a whole tree, so a kill needs no repair, only
//! [`Workshop::clear`].

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs::{self, File, TryLockError},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use super::{
    failed_at, in_parallel,
    plan::{Found, Plan, look},
    record::{Version, Written},
    system::{exchange_at_once, inherit_permissions, is_same, link_all, make_private},
};
use crate::content::{
    Error, Store,
    disk::{at, or_in_new_folder, sync_folder, unless_absent},
};

/// The files to put, each at its path.
const NEW: &str = "new";
/// The files that were replaced or removed, in case one was changed at the last moment.
const OLD: &str = "old";
const TWIN: &str = "twin";
/// Where the folder waits on a system that can't exchange two.
const ASIDE: &str = "aside";
const WRITTEN: &str = "written.json";

/// The hidden folder beside the one that is updated. One pull at a time has it.
pub(super) struct Workshop {
    /// The folder to update, as a canonical path.
    pub dir: PathBuf,
    home: PathBuf,
    _lock: File,
}

impl Workshop {
    pub fn open(dir: &Path) -> Result<Self, Error> {
        let open = || {
            let dir = match unless_absent(dir.canonicalize())? {
                Some(dir) if !dir.is_dir() => return Err(ErrorKind::NotADirectory.into()),
                Some(dir) => dir,
                None => std::path::absolute(dir)?.components().collect(),
            };
            let mut name = OsString::from(".");
            name.push(dir.file_name().ok_or_else(|| io::Error::other("it has no parent"))?);
            name.push(".pull");
            let home = dir.with_file_name(name);
            fs::create_dir_all(&home).map_err(at(&home))?;
            // The twin of a private folder is in it.
            make_private(&home).map_err(at(&home))?;
            let lock = File::create(home.join("lock")).map_err(at(&home))?;
            lock.try_lock().map_err(|error| match error {
                TryLockError::WouldBlock => io::Error::other("another pull is updating it"),
                TryLockError::Error(error) => error,
            })?;
            if !dir.exists() {
                unless_absent(fs::rename(home.join(ASIDE), &dir))?;
            }
            Ok(Self { dir, home, _lock: lock })
        };
        open().map_err(failed_at(dir))
    }

    pub fn cache(&self) -> PathBuf {
        self.home.join("cache")
    }

    pub fn written(&self) -> Result<Written, Error> {
        let path = self.home.join(WRITTEN);
        let read = || match unless_absent(fs::read(&path))? {
            Some(bytes) => serde_json::from_slice(&bytes).map_err(|error| {
                io::Error::other(format!(
                    "{error}; delete it, and all that is in the folder will count as yours"
                ))
            }),
            None => Ok(Written::default()),
        };
        read().map_err(|cause| Error::Read { path: path.clone(), cause })
    }

    pub fn remember(&self, written: &Written) -> Result<(), Error> {
        let (path, draft) = (self.home.join(WRITTEN), self.home.join("draft"));
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all(&serde_json::to_vec(written)?)?;
            file.sync_all()?;
            fs::rename(&draft, &path)?;
            sync_folder(&self.home)
        };
        write().map_err(failed_at(&path))
    }

    /// Writes out of sight each file that `plan` puts, all of which `cache` holds.
    pub fn stage<'a>(
        &self,
        plan: &'a Plan,
        cache: &Store,
    ) -> Result<Vec<(&'a str, Version)>, Error> {
        let new = self.home.join(NEW);
        fs::create_dir(&new).map_err(failed_at(&new))?;
        in_parallel(super::WORKERS, &plan.put, |(path, file)| {
            let mut object = cache.open_object(file.hash)?.ok_or(Error::Missing(file.hash))?;
            let (to, home) = (new.join(path), self.dir.join(path));
            let mut write = || {
                let mut copy = or_in_new_folder(parent(&to), || File::create_new(&to))?;
                io::copy(&mut object, &mut copy)?;
                // Finer than the clock that stamps files, so a copy made in this tick differs.
                copy.set_modified(SystemTime::now())?;
                if let Some(old) = home.symlink_metadata().ok().filter(|it| it.is_file()) {
                    inherit_permissions(&copy, &old)?;
                }
                copy.sync_all()?;
                copy.metadata()?.modified()
            };
            let modified = write().map_err(failed_at(&home))?;
            Ok((&**path, Version { hash: file.hash, modified }))
        })
    }

    /// Makes the change that was [staged](Self::stage).
    pub fn apply(&self, plan: &Plan) -> Result<(), Error> {
        let new = self.home.join(NEW);
        let switch = || {
            if !self.dir.exists() {
                sync_changed(&new, plan)?;
                fs::rename(&new, &self.dir)?;
            } else if plan.put.len() + plan.remove.len() <= 1 {
                self.update(&self.dir, plan, true)?;
            } else {
                let twin = self.home.join(TWIN);
                link_all(&self.dir, &twin)?;
                for is_original in [false, true] {
                    self.update(&twin, plan, is_original)?;
                    self.exchange(&twin)?;
                }
            }
            sync_folder(parent(&self.dir))
        };
        switch().map_err(failed_at(&self.dir))
    }

    fn update(&self, folder: &Path, plan: &Plan, is_original: bool) -> io::Result<()> {
        let save = |path: &str| {
            let (from, to) = (folder.join(path), self.home.join(OLD).join(path));
            if is_original && from.symlink_metadata().is_ok() {
                or_in_new_folder(parent(&to), || fs::hard_link(&from, &to))?;
            }
            io::Result::Ok(())
        };
        for path in &plan.remove {
            save(path)?;
            unless_absent(fs::remove_file(folder.join(path))).map_err(at(Path::new(path)))?;
            for above in Path::new(path).ancestors().skip(1) {
                if above == "" || fs::remove_dir(folder.join(above)).is_err() {
                    break;
                }
            }
        }
        for (path, _) in &plan.put {
            save(path)?;
            let (from, to) = (self.home.join(NEW).join(path), folder.join(path));
            let put = || match is_original {
                true => fs::rename(&from, &to),
                false => unless_absent(fs::remove_file(&to)).and(fs::hard_link(&from, &to)),
            };
            or_in_new_folder(parent(&to), put).map_err(at(Path::new(path)))?;
        }
        sync_changed(folder, plan)
    }

    fn exchange(&self, twin: &Path) -> io::Result<()> {
        match exchange_at_once(twin, &self.dir) {
            Err(it) if matches!(it.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) => {}
            done => return done,
        }
        let aside = self.home.join(ASIDE);
        fs::rename(&self.dir, &aside)?;
        fs::rename(twin, &self.dir).inspect_err(|_| drop(fs::rename(&aside, &self.dir)))?;
        fs::rename(&aside, twin)
    }

    /// Removes what an update left here, whether it ended or not. A file that someone wrote
    /// meanwhile goes back into the folder, under another name if its own is taken: gives those.
    pub fn clear(&self, written: &Written) -> Result<Vec<PathBuf>, Error> {
        let new = self.home.join(NEW);
        unless_absent(fs::remove_dir_all(&new)).map_err(failed_at(&new))?;
        let mut kept = Vec::new();
        for top in [TWIN, ASIDE, OLD].map(|name| self.home.join(name)) {
            if top.exists() {
                self.dismantle(&top, Path::new(""), written, &mut kept).map_err(failed_at(&top))?;
            }
        }
        Ok(kept)
    }

    fn dismantle(
        &self,
        top: &Path,
        folder: &Path,
        written: &Written,
        kept: &mut Vec<PathBuf>,
    ) -> io::Result<()> {
        // The twin of a read-only folder is read-only too.
        make_private(&top.join(folder))?;
        for entry in fs::read_dir(top.join(folder))? {
            let entry = entry?;
            let (path, found) = (folder.join(entry.file_name()), entry.metadata()?);
            let is_ours = || {
                let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
                matches!(look(top, &path), Ok(Found::File(it, at)) if written.holds(&path, it.hash, at))
            };
            let home = self.dir.join(&path);
            if found.is_dir() {
                self.dismantle(top, &path, written, kept)?;
            } else if home.symlink_metadata().is_ok_and(|it| is_same(&it, &found)) || is_ours() {
                fs::remove_file(entry.path())?;
            } else {
                let place = self.free_place(&path);
                fs::rename(entry.path(), &place)?;
                kept.extend((place != home).then_some(place));
            }
        }
        fs::remove_dir(top.join(folder))
    }

    fn free_place(&self, path: &Path) -> PathBuf {
        let mut home = self.dir.join(path);
        if fs::create_dir_all(parent(&home)).is_err() {
            home = self.dir.join(path.file_name().unwrap_or_default());
        }
        let (mut place, mut number) = (home.clone(), 0);
        while place.symlink_metadata().is_ok() {
            number += 1;
            place = home.with_added_extension(format!("kept-{number}"));
        }
        place
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn sync_changed(top: &Path, plan: &Plan) -> io::Result<()> {
    let paths = plan.put.iter().map(|(path, _)| path).chain(&plan.remove);
    let folders: BTreeSet<_> = paths.flat_map(|it| Path::new(it).ancestors().skip(1)).collect();
    let mut folders = folders.into_iter().map(|it| top.join(it)).filter(|it| it.is_dir());
    folders.try_for_each(|folder| sync_folder(&folder))
}
