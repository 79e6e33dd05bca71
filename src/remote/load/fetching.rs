//! Fetches what a new root changed, as each client does.

use std::sync::Arc;

use dashmap::DashMap;
use tokio::task::{JoinHandle, spawn_blocking};

use crate::{
    content::{Hash, MAX_DEPTH},
    remote::Web,
};

const MAX_LISTINGS: usize = 4_096;

type Listing = Arc<[(String, Hash)]>;

#[derive(Clone)]
pub struct Library {
    web: Web,
    /// Stands in for every bot's cache of its old root. Each fetches the new one for itself.
    listings: Arc<DashMap<Hash, Listing>>,
}

impl Library {
    pub fn new(web: Web) -> Self {
        Self { web, listings: Arc::default() }
    }

    /// Gives how many objects differed.
    pub fn fetch(&self, old: Hash, new: Hash) -> JoinHandle<Result<u64, String>> {
        let own = Self { web: self.web.apart(), ..self.clone() };
        spawn_blocking(move || own.fetch_folder(Some(old), new, 0))
    }

    fn fetch_folder(&self, old: Option<Hash>, new: Hash, depth: usize) -> Result<u64, String> {
        if depth > MAX_DEPTH {
            return Err("its folders are nested too deep".into());
        }
        let known = |folder| self.listings.get(&folder).map(|it| it.clone());
        let had = old.map(|old| known(old).map_or_else(|| self.listing(old), Ok)).transpose()?;
        let (had, mut fetched) = (had.unwrap_or_default(), 1);
        for (name, hash) in &*self.listing(new)? {
            let was = had.binary_search_by(|line| line.0.cmp(name)).ok().map(|at| had[at].1);
            if was == Some(*hash) {
                continue;
            }
            fetched += match name.ends_with('/') {
                true => self.fetch_folder(was, *hash, depth + 1)?,
                false => self.web.object(*hash).map(|_| 1)?,
            };
        }
        Ok(fetched)
    }

    fn listing(&self, folder: Hash) -> Result<Listing, String> {
        let listing: Listing = self.web.listing(folder)?.into();
        if self.listings.len() >= MAX_LISTINGS {
            self.listings.clear();
        }
        self.listings.insert(folder, listing.clone());
        Ok(listing)
    }
}
