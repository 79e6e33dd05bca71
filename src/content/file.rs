//! One file on disk: whether it needs reading, and reading it.

use std::{
    fs::{File, Metadata},
    io::{self, ErrorKind, Read},
    path::Path,
    time::{Duration, Instant, SystemTime},
};

use super::{
    Error, Hash, Object, Store,
    tree::{MAX_SIZE, TOO_BIG},
};

/// The coarsest clock of a common file system, FAT's.
const CLOCK_TICK: Duration = Duration::from_secs(2);
/// A larger file is streamed.
const SMALL: u64 = 1 << 20;

/// What `stat` tells of a file's version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
    /// Unlike `modified`, no program can set it back.
    changed: Option<SystemTime>,
    inode: (u64, u64),
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().ok();
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            let since = Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32);
            SystemTime::UNIX_EPOCH.checked_add(since)
        };
        #[cfg(not(unix))]
        let changed = modified;
        Self { size: metadata.len(), modified, changed, inode: inode(metadata) }
    }
}

#[cfg(unix)]
pub(super) fn inode(metadata: &Metadata) -> (u64, u64) {
    use std::os::unix::fs::MetadataExt;
    (metadata.dev(), metadata.ino())
}

#[cfg(not(unix))]
pub(super) fn inode(_: &Metadata) -> (u64, u64) {
    (0, 0)
}

/// What is known of a file.
#[derive(Default)]
pub(super) struct Known {
    /// Its last whole reading.
    pub object: Option<Object>,
    pub is_forbidden: bool,
    pub is_stale: bool,
    /// Its stamp at that reading, and when we first saw that stamp.
    stamp: Option<(Stamp, Instant)>,
    /// It was read a full tick after it was stamped, so any further write changes the stamp.
    stamp_is_proof: bool,
}

impl Known {
    pub fn note(&mut self, stamp: Stamp) {
        self.is_stale = !self.is_current(stamp);
    }

    /// Whether a file with this stamp is sure to be as it was last read.
    pub fn is_current(&self, stamp: Stamp) -> bool {
        !self.is_stale && self.stamp_is_proof && self.stamp.is_some_and(|known| known.0 == stamp)
    }

    /// Hashes and stores the file from one read. If it changes meanwhile, it stays stale.
    pub fn read(&mut self, path: &Path, store: Option<&Store>) -> Result<(), Error> {
        let failed = |cause| Error::Read { path: path.to_owned(), cause };
        let file = match open(path) {
            Ok(file) => file,
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                *self = Self { is_forbidden: true, ..Self::default() };
                return Ok(());
            }
            Err(error) if is_gone(&error) => return Ok(()),
            Err(_) if path.symlink_metadata().is_ok_and(|now| !now.is_file()) => return Ok(()),
            Err(error) => return Err(failed(error)),
        };
        let before = file.metadata().map_err(failed)?;
        if !before.is_file() {
            return Ok(());
        }
        let stamp = Stamp::of(&before);
        let seen = self.stamp.filter(|known| known.0 == stamp).map_or_else(Instant::now, |k| k.1);
        // The second test is for a file server whose clock runs ahead of ours.
        let age = stamp.changed.and_then(|changed| changed.elapsed().ok());
        let stamp_is_proof = age.is_some_and(|age| age > CLOCK_TICK) || seen.elapsed() > CLOCK_TICK;

        let mut bytes = (&file).take(stamp.size);
        let hash = match store {
            _ if stamp.size > MAX_SIZE => return Err(TOO_BIG),
            Some(store) if stamp.size > SMALL => store.put_from(&mut bytes)?,
            Some(store) => {
                let mut whole = Vec::with_capacity(stamp.size as usize);
                bytes.read_to_end(&mut whole).map_err(failed)?;
                store.put(whole.into())?
            }
            None => Hash::finish(blake3::Hasher::new().update_reader(&mut bytes).map_err(failed)?),
        };
        if bytes.limit() == 0 && Stamp::of(&file.metadata().map_err(failed)?) == stamp {
            let object = Some(Object { hash, size: stamp.size });
            *self = Self { object, stamp: Some((stamp, seen)), stamp_is_proof, ..Self::default() };
        }
        Ok(())
    }
}

/// What was a file a moment ago may now be a link, which we must not follow, or a FIFO, which
/// would block us for good.
fn open(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NOFOLLOW | libc::O_NONBLOCK,
    );
    options.read(true).open(path)
}

pub(super) fn is_gone(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Kernels with fine timestamps never give two versions one stamp, so this hands it the old one.
    #[test]
    fn a_stamp_from_the_current_clock_tick_proves_nothing() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut known = Known::default();
        let stamp = loop {
            let start = Instant::now();
            std::fs::write(&file, "one").unwrap();
            known.read(file.path(), None).unwrap();
            if start.elapsed() < CLOCK_TICK / 2 {
                break known.stamp.unwrap().0;
            }
        };
        known.note(stamp);
        assert!(known.is_stale);

        known.stamp = Some((stamp, Instant::now() - 2 * CLOCK_TICK));
        known.read(file.path(), None).unwrap();
        known.note(stamp);
        assert!(!known.is_stale);
    }
}
