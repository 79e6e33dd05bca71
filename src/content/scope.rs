//! Which paths on disk belong to a tree.

use std::{
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
};

/// Paths here are relative to the scanned folder.
#[derive(Clone, Debug, Default)]
pub(super) struct Scope {
    /// The top-level names to look at, or `None` for all.
    pub only: Option<Vec<OsString>>,
    /// The store, if it lies inside the folder, where it would feed on its own objects.
    pub store: Option<PathBuf>,
}

impl Scope {
    pub fn admits(&self, path: &Path) -> bool {
        let top = path.iter().next();
        self.only.as_ref().zip(top).is_none_or(|(only, top)| only.iter().any(|name| name == top))
            && !path.iter().any(is_scratch)
            && self.store.as_ref().is_none_or(|store| !path.starts_with(store))
    }
}

/// Dotfiles, and what editors and file managers leave lying about.
fn is_scratch(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.')
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || (name.ends_with("___") && name.contains("___jb_"))
        // Vim tests with this name whether it may write to a folder.
        || name == "4913"
        || name == "Thumbs.db"
}
