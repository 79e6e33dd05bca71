//! Files that commands write. Each is written aside, synced and renamed, so it is whole or absent.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use super::{Failure, Result};
use crate::content::sync_folder;

pub fn write(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result {
    let written = || {
        // A pipe, a device or a link to one, such as `/dev/stdout`, must not be replaced.
        if path.symlink_metadata().is_ok_and(|it| !it.is_file()) {
            return fill(&mut File::create(path)?);
        }
        let folder = folder_of(path);
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        fill(draft.as_file_mut())?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        sync_folder(folder)
    };
    written().map_err(|error| Failure::new(format!("can't write `{}`: {error}", path.display())))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|it| *it != "").unwrap_or(Path::new("."))
}

pub fn sync_tree(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            sync_tree(&path)?;
        } else {
            // Windows only syncs a file that is open for writing.
            File::options().write(true).open(path)?.sync_all()?;
        }
    }
    sync_folder(folder)
}
