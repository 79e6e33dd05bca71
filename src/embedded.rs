//! The browser client and the built-in world, which `build.rs` packs into the binary.

use std::ops::Range;

struct Pack {
    bytes: &'static [u8],
    /// Sorted by path.
    index: &'static [(&'static str, Range<usize>)],
}

static CLIENT: Pack = include!(concat!(env!("OUT_DIR"), "/client.rs"));
static WORLD: Pack = include!(concat!(env!("OUT_DIR"), "/world.rs"));

/// A file of the built client, such as `index.html` or `static/x.js`.
pub fn client_file(path: &str) -> Option<&'static [u8]> {
    let at = CLIENT.index.binary_search_by_key(&path, |(path, _)| path).ok()?;
    Some(&CLIENT.bytes[CLIENT.index[at].1.clone()])
}

/// Every file of the built-in world, solutions included, under paths such as `world/world.toml`
/// and `assets/wisp.svg`.
pub fn world_files() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    WORLD.index.iter().map(|(path, range)| (*path, &WORLD.bytes[range.clone()]))
}
