//! Filling a cache with a tree's listings, and with the files that a folder lacks.

use std::{
    fs::File,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;

use super::{in_parallel, plan::Plan, remote::Remote};
use crate::content::{
    Error, Hash, MAX_DEPTH, MAX_ENTRIES, MAX_LISTING_BYTES, Object, Snapshot, Store,
    disk::Disk,
    listing,
    store::Backend,
    tree::{TOO_DEEP, TOO_MANY},
};

pub(super) struct Fetcher<'a> {
    remote: &'a Remote,
    cache: &'a Store,
    disk: &'a Disk,
    /// The bytes of files that have come from the server.
    fetched: &'a AtomicU64,
}

impl<'a> Fetcher<'a> {
    pub fn new(remote: &'a Remote, cache: &'a Store, fetched: &'a AtomicU64) -> Self {
        let Backend::Disk(disk) = &*cache.0 else { unreachable!("a pull's cache is on disk") };
        Self { remote, cache, disk, fetched }
    }

    /// The checked tree, and the hashes of its listings, which are fetched a depth at a time.
    pub fn tree(&self, root: Hash) -> Result<(Snapshot, HashSet<Hash>), Error> {
        let (mut seen, mut ahead) = (HashSet::from_iter([root]), vec![root]);
        let lines = AtomicU64::new(0);
        let folders_in = |hash| {
            if !self.object(hash, MAX_LISTING_BYTES, &mut |_, _| {})? {
                return Err(listing::TOO_LONG);
            }
            let bytes = self.cache.get_up_to(hash, MAX_LISTING_BYTES)?;
            let bytes = bytes.ok_or(Error::Missing(hash))?;
            let listed = listing::parse(hash, &bytes)?;
            let count = listed.len() as u64;
            if lines.fetch_add(count, Relaxed) + count > MAX_ENTRIES {
                return Err(TOO_MANY);
            }
            let folders = listed.into_iter().filter(|(name, _)| name.ends_with('/'));
            Ok(folders.map(|(_, folder)| folder.hash).collect::<Vec<_>>())
        };
        for _ in 0..MAX_DEPTH {
            let below = in_parallel(super::WORKERS, ahead, folders_in)?.into_iter().flatten();
            ahead = below.filter(|hash| seen.insert(*hash)).collect();
        }
        if !ahead.is_empty() {
            return Err(TOO_DEEP);
        }
        Ok((Snapshot::load(self.cache, root)?, seen))
    }

    /// Gets each file that `plan` puts.
    pub fn files(&self, plan: &Plan, progress: &(dyn Fn(u64, u64) + Sync)) -> Result<(), Error> {
        let files: HashMap<Object, &str> = plan.put.iter().map(|(at, it)| (*it, &**at)).collect();
        let total = files.keys().map(|file| file.size).sum();
        let done = Mutex::new(0);
        in_parallel(super::WORKERS, files, |(file, path)| {
            // A file that has only moved is here already. If it changes meanwhile, it is fetched.
            if let Some(copy) = plan.at_hand.get(&file.hash).and_then(|it| File::open(it).ok()) {
                self.cache.put_from(copy)?;
            }
            let mut counted = 0;
            let mut count = |length: u64| {
                let mut done = done.lock();
                *done += length.saturating_sub(counted);
                counted = counted.max(length);
                progress(*done, total);
            };
            let fits = self.object(file.hash, file.size, &mut |new, length| {
                self.fetched.fetch_add(new, Relaxed);
                count(length);
            })?;
            if !fits || self.disk.object_path(file.hash).metadata()?.len() != file.size {
                return Err(Error::WrongSize { path: path.to_owned(), listed: file.size });
            }
            count(file.size);
            Ok(())
        })?;
        Ok(())
    }

    /// Sees to it that the cache holds the object, unless a download runs past `most` bytes.
    fn object(
        &self,
        hash: Hash,
        most: u64,
        arrived: &mut dyn FnMut(u64, u64),
    ) -> Result<bool, Error> {
        if self.disk.renew(hash) {
            return Ok(true);
        }
        let mut draft = self.disk.resume_draft(hash)?;
        // Another pull may have fetched it while this one waited for the draft.
        if self.disk.renew(hash) {
            return Ok(true);
        }
        let fits = self.remote.download(hash, most, &mut draft, arrived)?;
        if fits {
            self.disk.admit_resumed(hash)?;
        }
        Ok(fits)
    }
}
