//! A store's files. Each appears by a rename, so a reader never sees half of one. A power cut may
//! damage an object that no root names yet, so none is trusted unread.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, BufReader, ErrorKind, Read, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use bytes::Bytes;
use parking_lot::{Mutex, RwLock};
use tempfile::NamedTempFile;

use super::{Hash, name};

mod inventory;
mod vacancy;

const DRAFT: &str = ".draft-";

pub(super) struct Disk {
    pub dir: PathBuf,
    opened: SystemTime,
    unsynced: Mutex<BTreeSet<Hash>>,
    /// Held while syncing, so that no root overtakes objects which another thread is syncing.
    syncing: Mutex<()>,
    /// Keeps an object from being pruned just as it is put again.
    pruning: RwLock<()>,
}

impl Disk {
    pub fn open(dir: &Path) -> io::Result<Self> {
        vacancy::check(dir)?;
        for folder in ["objects", "roots"] {
            fs::create_dir_all(dir.join(folder)).map_err(at(dir))?;
        }
        let dir = dir.canonicalize().map_err(at(dir))?;
        let (unsynced, syncing, pruning) = Default::default();
        Ok(Self { dir, opened: SystemTime::now(), unsynced, syncing, pruning })
    }

    pub fn object_path(&self, hash: Hash) -> PathBuf {
        let hex = hash.to_string();
        self.dir.join("objects").join(&hex[..2]).join(&hex[2..])
    }

    pub fn get(&self, hash: Hash, most: u64) -> io::Result<Option<Bytes>> {
        let path = self.object_path(hash);
        match read(&path, most).map_err(at(&path))? {
            Some(bytes) if Hash::of(&bytes) != hash => {
                Err(at(&path)(invalid("it is damaged: its bytes don't match its name")))
            }
            bytes => Ok(bytes.map(Bytes::from)),
        }
    }

    pub fn open_object(&self, hash: Hash) -> io::Result<Option<File>> {
        let path = self.object_path(hash);
        unless_absent(File::open(&path)).map_err(at(&path))
    }

    /// Whether it holds the object undamaged, which then counts as just put.
    pub fn renew(&self, hash: Hash) -> bool {
        let open = || {
            let _no_pruning = self.pruning.read();
            let file = File::options().read(true).write(true).open(self.object_path(hash))?;
            // The process that wrote it may have been killed before it synced.
            if file.metadata()?.modified()? < self.opened {
                self.unsynced.lock().insert(hash);
            }
            file.set_modified(SystemTime::now()).map(|()| file)
        };
        open().and_then(Hash::of_reader).is_ok_and(|(found, _)| found == hash)
    }

    pub fn put(&self, hash: Hash, bytes: &[u8]) -> io::Result<()> {
        if self.renew(hash) {
            return Ok(());
        }
        let draft = self.draft()?;
        draft.as_file().write_all(bytes).map_err(at(&self.dir))?;
        self.admit(draft, hash)
    }

    pub fn put_from(&self, reader: impl Read) -> io::Result<Hash> {
        let mut both = Hashing(self.draft()?, blake3::Hasher::new());
        io::copy(&mut BufReader::with_capacity(1 << 17, reader), &mut both)?;
        let hash = Hash::finish(&both.1);
        // A synced copy must not give way to an unsynced one.
        if !self.renew(hash) {
            self.admit(both.0, hash)?;
        }
        Ok(hash)
    }

    /// Its permissions are the usual ones, not a temporary file's, so a web server can read it.
    fn draft(&self) -> io::Result<NamedTempFile> {
        let create = || {
            tempfile::Builder::new().prefix(DRAFT).make_in(&self.dir, |path| File::create_new(path))
        };
        or_in_new_folder(&self.dir, create).map_err(at(&self.dir))
    }

    fn admit(&self, draft: NamedTempFile, hash: Hash) -> io::Result<()> {
        let path = self.object_path(hash);
        let _no_pruning = self.pruning.read();
        place(draft, &path).map_err(at(&path))?;
        self.unsynced.lock().insert(hash);
        Ok(())
    }

    /// The draft in which this object's download stopped, or a new one. It waits for any other
    /// process that has it.
    pub fn resume_draft(&self, hash: Hash) -> io::Result<File> {
        let path = self.dir.join(format!("{DRAFT}{hash}"));
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        file.and_then(|file| file.lock().map(|()| file)).map_err(at(&path))
    }

    /// The caller holds that draft, and has checked it.
    pub fn admit_resumed(&self, hash: Hash) -> io::Result<()> {
        let (draft, path) = (self.dir.join(format!("{DRAFT}{hash}")), self.object_path(hash));
        or_in_new_folder(path.parent().unwrap_or(&path), || fs::rename(&draft, &path))
            .map_err(at(&path))
    }

    pub fn root(&self, name: &str) -> io::Result<Option<Hash>> {
        let path = self.dir.join("roots").join(name);
        let parse = |bytes: Vec<u8>| {
            let hash = || str::from_utf8(&bytes).ok()?.strip_suffix('\n')?.parse().ok();
            hash().ok_or_else(|| invalid("a root is 64 lowercase hex digits and a line feed"))
        };
        read(&path, 1024).and_then(|bytes| bytes.map(parse).transpose()).map_err(at(&path))
    }

    pub fn root_names(&self) -> io::Result<Vec<(SystemTime, String)>> {
        let found = inventory::files_in(&self.dir.join("roots"))?.into_iter();
        let named = found.filter(|(name, _)| name::check(name).is_ok());
        named.map(|(name, metadata)| Ok((metadata.modified()?, name))).collect()
    }

    pub fn remove_root(&self, name: &str) -> io::Result<()> {
        let path = self.dir.join("roots").join(name);
        unless_absent(fs::remove_file(&path)).map(drop).map_err(at(&path))
    }

    pub fn set_root(&self, name: &str, root: Hash) -> io::Result<()> {
        let _turn = self.syncing.lock();
        let objects = std::mem::take(&mut *self.unsynced.lock());
        self.sync(&objects).inspect_err(|_| self.unsynced.lock().extend(&objects))?;
        let roots = self.dir.join("roots");
        let mut draft = self.draft()?;
        draft
            .write_all(format!("{root}\n").as_bytes())
            .and_then(|()| draft.as_file().sync_all())
            .and_then(|()| place(draft, &roots.join(name)))
            .and_then(|()| sync_folder(&roots))
            .map_err(at(&roots.join(name)))
    }

    fn sync(&self, objects: &BTreeSet<Hash>) -> io::Result<()> {
        let mut folders = BTreeSet::new();
        for &hash in objects {
            let path = self.object_path(hash);
            // Windows only syncs a file that is open for writing.
            match File::options().write(true).open(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                file => file.and_then(|file| file.sync_all()).map_err(at(&path))?,
            }
            folders.extend(path.ancestors().skip(1).take(2).map(Path::to_owned));
        }
        folders.iter().try_for_each(|folder| sync_folder(folder).map_err(at(folder)))
    }
}

/// Drafts are written as plain files: an error that gave a draft's random name would look like a
/// new error at every try.
struct Hashing(NamedTempFile, blake3::Hasher);

impl Write for Hashing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.as_file().write(bytes)?;
        self.1.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn read(path: &Path, most: u64) -> io::Result<Option<Vec<u8>>> {
    let Some(file) = unless_absent(File::open(path))? else { return Ok(None) };
    let length = file.metadata()?.len();
    if length > most {
        return Err(invalid(&format!("it is longer than {most} bytes")));
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(usize::try_from(length).unwrap_or(usize::MAX))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

pub(super) fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

fn place(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    let mut draft = draft.into_temp_path();
    or_in_new_folder(path.parent().unwrap_or(path), || fs::rename(&draft, path))?;
    draft.disable_cleanup(true);
    Ok(())
}

/// Tries `action`, and once more if it lacked `folder`.
pub(super) fn or_in_new_folder<T>(
    folder: &Path,
    action: impl Fn() -> io::Result<T>,
) -> io::Result<T> {
    match action() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(folder).and_then(|()| action())
        }
        done => done,
    }
}

/// Makes the names in a folder durable. Windows has no way to.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

fn invalid(reason: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, reason)
}

pub(super) fn at(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
