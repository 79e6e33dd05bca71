//! The data folder: where it is, and whether a server can use it.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use clap::ValueHint;

use super::{Failure, Result, inputs::enclosing_world};

pub const DATA: &str = "runeloom-data";
/// The content store, inside the data folder.
pub const CONTENT: &str = "content";

/// For the commands that work on a server's data folder.
#[derive(clap::Args)]
pub struct DataArgs {
    /// The server's data folder [default: the one that `serve` would use here]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, global = true)]
    data: Option<PathBuf>,
    /// The server's config file, which may name its data folder
    #[arg(long, value_name = "FILE", global = true)]
    config: Option<PathBuf>,
}

impl DataArgs {
    pub fn folder(self) -> PathBuf {
        self.data.unwrap_or_else(|| enclosing_world(None).unwrap_or_default().join(DATA))
    }
}

pub fn unusable(data: &Path, cause: impl Display) -> Failure {
    Failure::new(format!("can't use the data folder `{}`: {cause}", data.display()))
}

/// Makes the folder if need be. SQLite would open a file that it may not write, and fail only at
/// the first edit. No database may be open yet: closing a file gives up the process's locks on it.
pub fn check_writable(data: &Path) -> Result {
    let check = |path: &Path, tried: io::Result<()>| match tried {
        Ok(()) => Ok(()),
        Err(error) => Err(unusable(data, advice(data, path, &error))),
    };
    check(data, fs::create_dir_all(data).and_then(|()| tempfile::tempfile_in(data).map(drop)))?;
    for entry in fs::read_dir(data).map_err(|error| unusable(data, error))?.flatten() {
        let (name, path) = (entry.file_name(), entry.path());
        let name = name.to_string_lossy();
        if name == CONTENT {
            check(&path, tempfile::tempfile_in(&path).map(drop))?;
        } else if name == "lock" || [".sqlite", "-wal", "-shm"].iter().any(|it| name.ends_with(it))
        {
            check(&path, File::options().write(true).open(&path).map(drop))?;
        }
    }
    Ok(())
}

fn advice(data: &Path, path: &Path, error: &io::Error) -> String {
    let is_made = data.exists();
    let (data, path) = (data.display(), path.display());
    let problem = match error.kind() {
        ErrorKind::PermissionDenied if !is_made => {
            format!("this user may not make it; make it for them (`install -d -o USER {data}`), or")
        }
        ErrorKind::PermissionDenied => format!(
            "this user may not write `{path}`; give the folder to the server's user \
             (`chown -R USER {data}`), or"
        ),
        ErrorKind::ReadOnlyFilesystem => format!("`{path}` is on a read-only file system;"),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            "its disk is full; make room, or".into()
        }
        ErrorKind::AlreadyExists | ErrorKind::NotADirectory => format!("`{path}` is not a folder;"),
        _ => format!("can't write `{path}`: {error};"),
    };
    format!("{problem} choose another folder with --data")
}
