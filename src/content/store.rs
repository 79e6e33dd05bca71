use std::{
    fmt,
    io::{self, Cursor, Read, Seek},
    path::Path,
    sync::Arc,
    time::SystemTime,
};

use bytes::Bytes;
use dashmap::DashMap;

use super::{Hash, MAX_LISTING_BYTES, disk::Disk, name};

/// Objects by hash, and roots by name. Clones share one store. Its methods block.
///
/// An object can be read as soon as it is put, but is only sure to outlive a power cut once a
/// later [`Store::set_root`] has returned.
#[derive(Clone)]
pub struct Store(pub(super) Arc<Backend>);

/// With each object and root is the time when it was last put.
pub(super) enum Backend {
    Memory {
        objects: DashMap<Hash, (Bytes, SystemTime)>,
        roots: DashMap<String, (Hash, SystemTime)>,
    },
    Disk(Disk),
}

impl Store {
    /// A store that lives in memory.
    pub fn memory() -> Self {
        Self(Arc::new(Backend::Memory { objects: DashMap::new(), roots: DashMap::new() }))
    }

    /// Opens or creates the store in `dir`: `objects/<2 hex>/<62 hex>` and `roots/<name>`.
    /// It refuses a folder that holds other things and no store.
    pub fn open(dir: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self(Arc::new(Backend::Disk(Disk::open(dir.as_ref())?))))
    }

    /// The object named `hash`. One that is damaged on disk is an error, never wrong bytes.
    pub fn get(&self, hash: Hash) -> io::Result<Option<Bytes>> {
        self.get_up_to(hash, u64::MAX)
    }

    pub(super) fn get_up_to(&self, hash: Hash, most: u64) -> io::Result<Option<Bytes>> {
        match &*self.0 {
            Backend::Memory { objects, .. } => Ok(objects.get(&hash).map(|held| held.0.clone())),
            Backend::Disk(disk) => disk.get(hash, most),
        }
    }

    /// Adds an object, or mends a damaged copy of it, and returns its name.
    pub fn put(&self, bytes: Bytes) -> io::Result<Hash> {
        let hash = Hash::of(&bytes);
        self.put_as(hash, &bytes).map(|()| hash)
    }

    pub(super) fn put_as(&self, hash: Hash, bytes: &Bytes) -> io::Result<()> {
        match &*self.0 {
            Backend::Memory { objects, .. } => {
                objects.insert(hash, (bytes.clone(), SystemTime::now()));
                Ok(())
            }
            Backend::Disk(disk) => disk.put(hash, bytes),
        }
    }

    /// Adds all that `reader` gives as one object. A store on disk does so in constant memory.
    pub fn put_from(&self, mut reader: impl Read) -> io::Result<Hash> {
        match &*self.0 {
            Backend::Memory { .. } => {
                let mut bytes = Vec::new();
                reader.read_to_end(&mut bytes)?;
                self.put(bytes.into())
            }
            Backend::Disk(disk) => disk.put_from(reader),
        }
    }

    /// The hash in `roots/<name>`.
    pub fn root(&self, name: &str) -> io::Result<Option<Hash>> {
        check_root_name(name)?;
        match &*self.0 {
            Backend::Memory { roots, .. } => Ok(roots.get(name).map(|root| root.0)),
            Backend::Disk(disk) => disk.root(name),
        }
    }

    /// Syncs to disk every object put so far, and then replaces `roots/<name>` in one move.
    ///
    /// Call [`Snapshot::save`](super::Snapshot::save) first. This waits for the disk, so a live
    /// server announces the root before it.
    pub fn set_root(&self, name: &str, root: Hash) -> io::Result<()> {
        check_root_name(name)?;
        // Clients may still be fetching the root that gives way, so its time of grace starts now.
        if let Ok(Some(old)) = self.root(name)
            && let Ok(Some(listing)) = self.get_up_to(old, MAX_LISTING_BYTES)
        {
            self.put_as(old, &listing)?;
        }
        match &*self.0 {
            Backend::Memory { roots, .. } => {
                roots.insert(name.to_owned(), (root, SystemTime::now()));
                Ok(())
            }
            Backend::Disk(disk) => disk.set_root(name, root),
        }
    }

    /// The names of its roots, from the one that was set last.
    pub fn root_names(&self) -> io::Result<Vec<String>> {
        let mut names = match &*self.0 {
            Backend::Memory { roots, .. } => {
                roots.iter().map(|root| (root.1, root.key().clone())).collect()
            }
            Backend::Disk(disk) => disk.root_names()?,
        };
        names.sort_by(|a, b| b.cmp(a));
        Ok(names.into_iter().map(|(_, name)| name).collect())
    }

    /// Forgets `roots/<name>`, which need not exist. Its objects stay until [`Store::prune`].
    pub fn remove_root(&self, name: &str) -> io::Result<()> {
        check_root_name(name)?;
        match &*self.0 {
            Backend::Memory { roots, .. } => {
                roots.remove(name);
                Ok(())
            }
            Backend::Disk(disk) => disk.remove_root(name),
        }
    }

    /// The object named `hash`, to be read in parts. Unlike [`Store::get`], it checks nothing.
    pub(crate) fn open_object(&self, hash: Hash) -> io::Result<Option<Box<dyn Source>>> {
        Ok(match &*self.0 {
            Backend::Memory { .. } => self.get(hash)?.map(|it| Box::new(Cursor::new(it)) as _),
            Backend::Disk(disk) => disk.open_object(hash)?.map(|file| Box::new(file) as _),
        })
    }

    /// Its folder, as a canonical path, unless it lives in memory.
    pub(super) fn dir(&self) -> Option<&Path> {
        match &*self.0 {
            Backend::Memory { .. } => None,
            Backend::Disk(disk) => Some(&disk.dir),
        }
    }
}

pub(crate) trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

pub(super) fn check_root_name(name: &str) -> io::Result<()> {
    name::check(name).map_err(|reason| {
        io::Error::new(io::ErrorKind::InvalidInput, format!("{name:?} can't name a root: {reason}"))
    })
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").field("dir", &self.dir()).finish()
    }
}
