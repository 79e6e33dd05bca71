//! What a store on disk holds, and taking things out of it.

use std::{
    fs::{self, File, Metadata},
    io,
    path::Path,
    time::SystemTime,
};

use super::{DRAFT, Disk, Hash, at, unless_absent};

impl Disk {
    /// Each object, and when it was last put. Files with other names are not the store's.
    pub fn objects(&self) -> io::Result<Vec<(Hash, SystemTime)>> {
        let mut objects = Vec::new();
        for fan in (0..=u8::MAX).map(|fan| format!("{fan:02x}")) {
            for (rest, metadata) in files_in(&self.dir.join("objects").join(&fan))? {
                if let Ok(hash) = format!("{fan}{rest}").parse() {
                    objects.push((hash, metadata.modified()?));
                }
            }
        }
        Ok(objects)
    }

    /// Gives the bytes that it freed, unless the object was put again after `cutoff`.
    pub fn remove(&self, hash: Hash, cutoff: SystemTime) -> io::Result<Option<u64>> {
        let _no_putting = self.pruning.write();
        remove_if_older(&self.object_path(hash), cutoff)
    }

    /// Removes what interrupted writes left behind, and gives its bytes.
    pub fn remove_drafts(&self, cutoff: SystemTime) -> io::Result<u64> {
        let drafts = files_in(&self.dir)?.into_iter().filter(|(name, _)| name.starts_with(DRAFT));
        let remove = |name| remove_if_older(&self.dir.join(name), cutoff);
        drafts.map(|(name, _)| Ok(remove(name)?.unwrap_or(0))).sum()
    }

    /// Waits for its turn among processes: many may write at once, or one may prune.
    pub fn take_turn(&self, alone: bool) -> io::Result<File> {
        let path = self.dir.join(".lock");
        let file = File::options().read(true).append(true).create(true).open(&path);
        let lock = if alone { File::lock } else { File::lock_shared };
        file.and_then(|file| lock(&file).map(|()| file)).map_err(at(&path))
    }
}

pub(super) fn files_in(folder: &Path) -> io::Result<Vec<(String, Metadata)>> {
    let mut files = Vec::new();
    for entry in unless_absent(fs::read_dir(folder)).map_err(at(folder))?.into_iter().flatten() {
        let entry = entry.map_err(at(folder))?;
        let metadata = unless_absent(entry.metadata()).map_err(at(folder))?;
        files.extend(entry.file_name().into_string().ok().zip(metadata.filter(|it| !it.is_dir())));
    }
    Ok(files)
}

fn remove_if_older(path: &Path, cutoff: SystemTime) -> io::Result<Option<u64>> {
    let remove = || {
        let metadata = path.symlink_metadata()?;
        if metadata.modified()? > cutoff {
            return Ok(None);
        }
        fs::remove_file(path).map(|()| Some(metadata.len()))
    };
    unless_absent(remove()).map(Option::flatten).map_err(at(path))
}
