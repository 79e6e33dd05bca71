//! What people call themselves, their rooms and their checkpoints.

use crate::format::steers;

/// One line of at most `length` characters, none of which [`steers`]. `None` if nothing is left.
pub fn tidy(name: &str, length: usize) -> Option<String> {
    let kept: String = name.trim().chars().filter(|&letter| !steers(letter)).take(length).collect();
    Some(kept.trim().to_owned()).filter(|name| !name.is_empty())
}
