//! `runeloom backup`: a copy of the data folder as of one moment, with or without a server on it.

use std::{
    error::Error,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tracing::warn;

use super::{
    Failure, Result, counted,
    data::{CONTENT, DataArgs},
    export,
};
use crate::{
    content::{Snapshot, Store, sync_folder},
    format::{WORLD_FILE, printable},
    gallery,
    saves::{DATABASE, copy_database, damage_in, each_log},
    world::FOLDERS,
};

#[derive(clap::Args)]
pub struct Args {
    /// The data folder to make; nothing may be there yet
    dest: PathBuf,
    #[command(flatten)]
    data: DataArgs,
}

pub fn run(Args { dest, data }: Args) -> Result {
    let data = data.folder();
    let (from, to) = (data.display(), dest.display());
    if !data.join(DATABASE).is_file() {
        return Err(Failure::new(format!(
            "`{from}` holds no saves; name the data folder with --data"
        )));
    }
    if dest.symlink_metadata().is_ok() {
        return Err(Failure::new(format!(
            "`{to}` is there already, and backup overwrites nothing"
        )));
    }
    let rooms = copy(&data, &dest)
        .map_err(|error| Failure::new(format!("can't back `{from}` up to `{to}`: {error}")))?;
    let rooms = counted(rooms, "room");
    let done =
        format!("Backed {rooms} up to {to}. To restore it, serve with that folder as --data.");
    Ok(writeln!(io::stdout(), "{}", printable(&done))?)
}

/// Gives how many rooms the copy holds.
fn copy(data: &Path, dest: &Path) -> std::result::Result<usize, Box<dyn Error>> {
    let folder = export::folder_of(dest);
    if is_in_a_world(folder) {
        return Err("players can download all that is there; choose another place".into());
    }
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let mut draft = builder.prefix(".runeloom-backup-").tempdir_in(folder)?;
    let rooms = copy_database(data, draft.path())?;
    each_log(draft.path(), |room, log| {
        if let Some(damage) = damage_in(room, log) {
            warn!("room {room} is copied as it is, so keep your earlier backups: {damage}");
        }
    })?;
    if data.join(gallery::FILE.name).is_file() {
        gallery::FILE.copy(data, draft.path())?;
    }
    if data.join(CONTENT).is_dir() {
        copy_worlds(&Store::open(data.join(CONTENT))?, &Store::open(draft.path().join(CONTENT))?)?;
    }
    export::sync_tree(draft.path())?;
    fs::rename(draft.path(), dest)?;
    draft.disable_cleanup(true);
    sync_folder(folder)?;
    Ok(rooms)
}

fn is_in_a_world(folder: &Path) -> bool {
    let real = Path::new(".").join(folder).ancestors().find_map(|it| it.canonicalize().ok());
    real.iter().flat_map(|real| real.ancestors()).any(|it| {
        FOLDERS.iter().any(|name| it.ends_with(name))
            && it.with_file_name("").join(WORLD_FILE).exists()
    })
}

/// The last good worlds and their deleted levels, on which rooms may still play.
fn copy_worlds(from: &Store, to: &Store) -> std::result::Result<(), Box<dyn Error>> {
    // The store forgets deleted levels in the order in which their roots were set.
    'roots: for name in from.root_names()?.iter().rev() {
        // Damage here must not keep the rooms from being backed up.
        let skip =
            |cause: &dyn Error| warn!("the content store's root `{name}` is left out: {cause}");
        let load = || from.root(name)?.map(|root| Snapshot::load(from, root)).transpose();
        let Ok(Some(tree)) = load().inspect_err(|error| skip(error)) else { continue };
        for (_, file) in tree.files("") {
            match from.get(file.hash).and_then(|bytes| Ok(bytes.ok_or(io::ErrorKind::NotFound)?)) {
                Ok(bytes) => drop(to.put(bytes)?),
                Err(error) => {
                    skip(&error);
                    continue 'roots;
                }
            }
        }
        tree.save(to)?;
        to.set_root(name, tree.root())?;
    }
    Ok(())
}
