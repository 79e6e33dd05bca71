//! Objects compressed once, and kept within a budget.

use std::{
    collections::VecDeque,
    io::{self, Read, Seek, SeekFrom, Write},
    ops::RangeInclusive,
    sync::Arc,
};

use bytes::Bytes;
use flate2::{Compression, write::GzEncoder};
use foldhash::HashMap;
use parking_lot::Mutex;

use super::blocking;
use crate::content::{Hash, Published};

/// The sizes of object that are compressed.
const SIZES: RangeInclusive<u64> = 256..=4 << 20;
const BUDGET: usize = 32 << 20;
/// What an entry costs besides its bytes.
const OVERHEAD: usize = 256;

#[derive(Default)]
pub struct Gzipped {
    kept: Mutex<Kept>,
    /// One at a time: a crowd that wants a new object pays once, and never with more than a core.
    turn: Arc<tokio::sync::Mutex<()>>,
}

impl Gzipped {
    /// `None` if the object is best sent as it is.
    pub async fn get(self: Arc<Self>, from: &Published, hash: Hash) -> io::Result<Option<Bytes>> {
        if let Some(known) = self.known(hash) {
            return Ok(known);
        }
        let turn = self.turn.clone().lock_owned().await;
        if let Some(known) = self.known(hash) {
            return Ok(known);
        }
        let published = from.clone();
        blocking(move || {
            let _turn = turn;
            let gzipped = compress(&published, hash)?;
            let mut kept = self.kept.lock();
            kept.sweep(&published);
            kept.insert(hash, gzipped.clone());
            Ok(gzipped)
        })
        .await
    }

    fn known(&self, hash: Hash) -> Option<Option<Bytes>> {
        self.kept.lock().objects.get(&hash).cloned()
    }
}

fn compress(published: &Published, hash: Hash) -> io::Result<Option<Bytes>> {
    let Some(mut source) = published.open(hash)? else { return Ok(None) };
    if !SIZES.contains(&source.seek(SeekFrom::End(0))?) {
        return Ok(None);
    }
    // Only text is worth it, and pictures and sounds have a zero near their start.
    let mut start = Vec::new();
    source.rewind()?;
    source.take(512).read_to_end(&mut start)?;
    if start.contains(&0) {
        return Ok(None);
    }
    let Some(bytes) = published.get(hash)? else { return Ok(None) };
    Ok(gzip(&bytes))
}

/// `None` if that saves nothing.
pub fn gzip(bytes: &[u8]) -> Option<Bytes> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    let gzipped = encoder.write_all(bytes).and(encoder.finish()).expect("a vector takes any write");
    (gzipped.len() < bytes.len()).then(|| gzipped.into_boxed_slice().into())
}

#[derive(Default)]
struct Kept {
    objects: HashMap<Hash, Option<Bytes>>,
    /// Oldest first, each with its cost.
    order: VecDeque<(Hash, usize)>,
    cost: usize,
    /// How many objects the last sweep left.
    swept: usize,
}

impl Kept {
    /// Forgets what is no longer served, each time that there are twice as many objects. Otherwise
    /// an author's saves would fill the budget with their old versions.
    fn sweep(&mut self, published: &Published) {
        if self.order.len() >= 2 * self.swept {
            self.objects.retain(|hash, _| published.contains(*hash));
            self.order.retain(|(hash, _)| self.objects.contains_key(hash));
            (self.cost, self.swept) = (self.order.iter().map(|it| it.1).sum(), self.order.len());
        }
    }

    fn insert(&mut self, hash: Hash, gzipped: Option<Bytes>) {
        let cost = OVERHEAD + gzipped.as_ref().map_or(0, Bytes::len);
        self.objects.insert(hash, gzipped);
        self.order.push_back((hash, cost));
        self.cost += cost;
        while self.cost > BUDGET
            && let Some((oldest, cost)) = self.order.pop_front()
        {
            self.objects.remove(&oldest);
            self.cost -= cost;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::{RECENT_ROOTS, Snapshot, Store};

    #[tokio::test]
    async fn old_versions_are_forgotten_long_before_the_budget_is_spent() {
        let (store, gzipped) = (Store::memory(), Arc::new(Gzipped::default()));
        let published = Published::new(store.clone());
        for version in 0..10 * RECENT_ROOTS {
            let text = Bytes::from(format!("fox {version}").repeat(100));
            let tree = Snapshot::empty().with_files(&store, [("a".into(), text.clone())]).unwrap();
            published.announce("main", &tree);
            assert!(gzipped.clone().get(&published, Hash::of(&text)).await.unwrap().is_some());
        }
        assert!((RECENT_ROOTS..=2 * RECENT_ROOTS).contains(&gzipped.kept.lock().objects.len()));
    }

    #[tokio::test]
    async fn an_object_is_compressed_once_until_the_budget_pushes_it_out() {
        let (store, text) = (Store::memory(), Bytes::from("fox ".repeat(500)));
        let tree = Snapshot::empty().with_files(&store, [("a".into(), text.clone())]).unwrap();
        let (published, gzipped) = (Published::new(store), Arc::new(Gzipped::default()));
        published.announce("main", &tree);
        let get = async || gzipped.clone().get(&published, Hash::of(&text)).await.unwrap().unwrap();
        let (first, second) = tokio::join!(get(), get());
        assert_eq!(first.as_ptr(), second.as_ptr());

        let large = Bytes::from(vec![0; 1 << 20]);
        (0..40).for_each(|n| gzipped.kept.lock().insert(Hash::of(&[n]), Some(large.clone())));
        assert_eq!(gzipped.kept.lock().objects.len(), 31);
        assert_ne!(get().await.as_ptr(), first.as_ptr());
    }
}
