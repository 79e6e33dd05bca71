//! Opens a versioned SQLite file in the data folder, and copies it.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
};

use rusqlite::{Connection, OpenFlags};
use tracing::warn;

/// The write-ahead log is cut back to this after a burst.
const WAL_BYTES: usize = 4 << 20;

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("another server is using it; stop that one, or choose another folder with --data")]
    InUse,
    #[error("a newer Runeloom wrote it (schema {found}; this one reads {known})")]
    Newer { found: u32, known: u32 },
    #[error("{0}: {1}")]
    Database(&'static str, rusqlite::Error),
    #[error("{0} is damaged: {1}")]
    Damaged(&'static str, String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub struct DatabaseFile {
    pub name: &'static str,
    pub version: u32,
    /// The SQL that makes the tables of a new file.
    pub schema: &'static [&'static str],
}

/// It will hold what only the operator may see. SQLite gives its side files the same mode.
fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

impl DatabaseFile {
    pub fn failed(&self, error: rusqlite::Error) -> SetupError {
        SetupError::Database(self.name, error)
    }

    fn version_of(&self, database: &Connection) -> Result<u32, SetupError> {
        let found = database.pragma_query_value(None, "user_version", |row| row.get(0));
        let (found, known) = (found.map_err(|it| self.failed(it))?, self.version);
        if found > known { Err(SetupError::Newer { found, known }) } else { Ok(found) }
    }

    pub fn open_to_write(&self, folder: &Path) -> Result<Connection, SetupError> {
        let path = folder.join(self.name);
        if path.exists() {
            self.move_stale_log(folder)?;
            if path.metadata()?.len() == 0 {
                warn!("{} is empty; if it held saves, stop and restore a backup", path.display());
            }
            // Closing a connection that may write would fold the write-ahead log into the file.
            if let Ok(Err(newer @ SetupError::Newer { .. })) =
                self.open_to_read(folder).map(|it| self.version_of(&it))
            {
                return Err(newer);
            }
        } else {
            create_private(&path)?;
        }
        self.prepare(Connection::open(path).map_err(|it| self.failed(it))?)
    }

    /// Makes it durable, and gives it its tables if it is new.
    pub fn prepare(&self, database: Connection) -> Result<Connection, SetupError> {
        let run = |sql: &str| database.execute_batch(sql).map_err(|it| self.failed(it));
        let is_new = self.version_of(&database)? == 0;
        if is_new {
            run("PRAGMA auto_vacuum = FULL")?;
        }
        // In WAL mode only `FULL` syncs at each commit, and on macOS only `fullfsync` reaches the disk.
        run(&format!(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
             PRAGMA secure_delete = ON; PRAGMA journal_size_limit = {WAL_BYTES};
             PRAGMA foreign_keys = ON;"
        ))?;
        if is_new {
            let (schema, version) = (self.schema.concat(), self.version);
            run(&format!("BEGIN; {schema} PRAGMA user_version = {version}; COMMIT;"))?;
        }
        Ok(database)
    }

    pub fn open_to_read(&self, folder: &Path) -> Result<Connection, SetupError> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        Connection::open_with_flags(folder.join(self.name), flags).map_err(|it| self.failed(it))
    }

    /// A backup has never had a write-ahead log, as its header says. One beside it was left by the
    /// database that it replaced, and SQLite would play that over it.
    fn move_stale_log(&self, folder: &Path) -> io::Result<()> {
        const WRITE_FORMAT: usize = 18;
        const ROLLBACK_JOURNAL: u8 = 1;
        let name = self.name;
        let (log, mut header) = (folder.join(format!("{name}-wal")), Vec::new());
        File::open(folder.join(name))?.take(100).read_to_end(&mut header)?;
        if header.get(WRITE_FORMAT) == Some(&ROLLBACK_JOURNAL) && log.exists() {
            warn!("{name}-wal belongs to an earlier database, and is now {name}-wal.stale");
            fs::rename(&log, log.with_added_extension("stale"))?;
        }
        Ok(())
    }

    /// Copies the file in `from` as of one moment, whoever is writing to it, into the folder `to`.
    /// The copy is checked and synced, and is given open to read.
    pub fn copy(&self, from: &Path, to: &Path) -> Result<Connection, SetupError> {
        self.move_stale_log(from)?;
        let (source, path) = (self.open_to_read(from)?, std::path::absolute(to.join(self.name))?);
        self.version_of(&source)?;
        let file = create_private(&path)?;
        source
            .execute("VACUUM INTO CAST(?1 AS TEXT)", [path.as_os_str().as_encoded_bytes()])
            .map_err(|it| self.failed(it))?;
        let copy = self.open_to_read(to)?;
        let verdict = copy.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0));
        let verdict: String = verdict.map_err(|it| self.failed(it))?;
        if verdict != "ok" {
            return Err(SetupError::Damaged(self.name, verdict));
        }
        file.sync_all()?;
        Ok(copy)
    }
}
