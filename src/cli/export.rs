//! Files that commands write. Each is written aside, synced and renamed, so it is whole or absent.

use std::{fs::File, io, path::Path};

use super::{Failure, Result};

pub fn write(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result {
    let written = || {
        // A pipe or a device, such as `/dev/stdout`, can't be replaced.
        if path.metadata().is_ok_and(|it| !it.is_file()) {
            return fill(&mut File::create(path)?);
        }
        let folder = path.parent().filter(|it| *it != "").unwrap_or(Path::new("."));
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        fill(draft.as_file_mut())?;
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(|error| error.error)
    };
    written().map_err(|error| Failure::new(format!("can't write `{}`: {error}", path.display())))
}
