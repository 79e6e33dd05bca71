//! Which names a tree may hold.

use unicode_normalization::{UnicodeNormalization, is_nfc};

const MAX_NAME_BYTES: usize = 255;

/// Says why `name` can't name a file, a folder or a root.
pub(super) fn check(name: &str) -> Result<(), &'static str> {
    Err(if name.is_empty() {
        "a name is empty"
    } else if name.starts_with('.') {
        "a name starts with a dot"
    } else if name.len() > MAX_NAME_BYTES {
        "a name is longer than 255 bytes"
    } else if name.contains(['/', '\\']) {
        "a name holds a slash or a backslash"
    } else if name.contains(char::is_control) {
        "a name holds a control character"
    } else if !is_nfc(name) {
        "a name is not in Unicode form NFC"
    } else {
        return Ok(());
    })
}

/// What two names share if a file system that ignores case would take them for one.
pub(super) fn folded(name: &str) -> String {
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.to_uppercase().to_lowercase().nfc().collect()
    }
}

pub(super) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}
