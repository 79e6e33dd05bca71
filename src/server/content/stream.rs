//! An object's bytes as a response's body, a chunk at a time.

use std::{
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
};

use axum::body::Body;
use bytes::Bytes;
use futures_util::{TryStreamExt, stream};
use tracing::error;

use super::blocking;
use crate::content::{Hash, Published, Source};

/// The most that a connection holds of an object, besides what its socket has yet to take.
const CHUNK: u64 = 128 << 10;

pub struct Opened {
    pub size: u64,
    hash: Hash,
    bytes: Held,
}

enum Held {
    Checked(Bytes),
    Unread(Box<dyn Source>),
}

impl Opened {
    pub async fn new(published: &Published, hash: Hash) -> io::Result<Option<Self>> {
        let published = published.clone();
        blocking(move || {
            let Some(mut source) = published.open(hash)? else { return Ok(None) };
            let size = source.seek(SeekFrom::End(0))?;
            if size > CHUNK {
                return Ok(Some(Self { size, hash, bytes: Held::Unread(source) }));
            }
            let bytes = Reading::new(source, hash, size, 0..size).next()?;
            Ok(Some(Self { size, hash, bytes: Held::Checked(bytes) }))
        })
        .await
    }

    pub fn body(self, part: Range<u64>) -> Body {
        let hash = self.hash;
        let reading = match self.bytes {
            Held::Checked(all) => return all.slice(part.start as usize..part.end as usize).into(),
            Held::Unread(source) => Reading::new(source, hash, self.size, part),
        };
        let chunks = stream::try_unfold(reading, |mut reading| async {
            if reading.left.is_empty() {
                return Ok(None);
            }
            blocking(move || Ok(Some((reading.next()?, reading)))).await
        });
        let log = move |cause: &io::Error| error!("object {hash} can't be read: {cause}");
        Body::from_stream(chunks.inspect_err(log))
    }
}

struct Reading {
    source: Box<dyn Source>,
    left: Range<u64>,
    /// Only a whole object can be checked.
    check: Option<(Hash, blake3::Hasher)>,
}

impl Reading {
    fn new(source: Box<dyn Source>, hash: Hash, size: u64, part: Range<u64>) -> Self {
        let check = (part == (0..size)).then(|| (hash, blake3::Hasher::new()));
        Self { source, left: part, check }
    }

    /// It withholds the last chunk of a damaged object, lest a cache keep it for a year.
    fn next(&mut self) -> io::Result<Bytes> {
        let mut chunk = vec![0; CHUNK.min(self.left.end - self.left.start) as usize];
        self.source.seek(SeekFrom::Start(self.left.start))?;
        self.source.read_exact(&mut chunk)?;
        self.left.start += chunk.len() as u64;
        if let Some((hash, hasher)) = &mut self.check {
            hasher.update(&chunk);
            if self.left.is_empty() && Hash::finish(hasher) != *hash {
                return Err(io::Error::other("it is damaged: its bytes don't match its name"));
            }
        }
        Ok(chunk.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::{Snapshot, Store};

    /// Not through `serve`, whose watcher may mend the object first.
    #[tokio::test]
    async fn a_damaged_object_is_never_sent_whole() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder).unwrap();
        let published = Published::new(store.clone());
        for size in [CHUNK, 3 * CHUNK] {
            let file = ("a".into(), vec![1; size as usize].into());
            let tree = Snapshot::empty().with_files(&store, [file]).unwrap();
            published.announce("main", &tree);
            let hash = tree.file("a").unwrap().hash;
            let hex = hash.to_string();
            let path = folder.path().join("objects").join(&hex[..2]).join(&hex[2..]);
            std::fs::write(path, vec![2; size as usize]).unwrap();

            let mut sent = 0;
            let error = match Opened::new(&published, hash).await {
                Err(error) => error.to_string(),
                Ok(object) => {
                    let chunks = object.unwrap().body(0..size).into_data_stream();
                    let all = chunks.map_ok(|chunk| sent += chunk.len() as u64);
                    all.try_collect::<()>().await.unwrap_err().to_string()
                }
            };
            assert!(error.contains("damaged"), "{error}");
            assert_eq!(sent, size - CHUNK);
        }
    }
}
