//! What people call themselves, their rooms and their checkpoints.

/// One line of at most `length` characters, without those that steer a terminal or reverse the
/// text around them. `None` if nothing is left.
pub fn tidy(name: &str, length: usize) -> Option<String> {
    let steers = |letter: char| {
        letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let kept: String = name.trim().chars().filter(|&letter| !steers(letter)).take(length).collect();
    Some(kept.trim().to_owned()).filter(|name| !name.is_empty())
}
