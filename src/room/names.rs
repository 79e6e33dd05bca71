//! What people call themselves, their rooms and their checkpoints.

use crate::model::is_unruly;

/// One line of at most `length` characters, none of which [`steers`]. `None` if nothing is left.
pub fn tidy(name: &str, length: usize) -> Option<String> {
    let kept: String =
        name.trim().chars().filter(|&letter| !is_unruly(letter)).take(length).collect();
    Some(kept.trim().to_owned()).filter(|name| name.chars().any(shows))
}

/// Joiners and selectors stay inside a name, which emoji and many scripts need, but make none alone.
fn shows(letter: char) -> bool {
    let is_blank = matches!(letter, '\u{115f}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}');
    !letter.is_whitespace() && !is_blank && console::measure_text_width(&letter.to_string()) > 0
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_must_show() {
        for blank in ["", " ", "\u{200b}", "\u{3164} \u{2060}", "\u{feff}\u{2800}", "\u{fe0f}"] {
            assert_eq!(super::tidy(blank, 9), None, "{blank:?}");
        }
        for name in ["Ash", "森", "👩\u{200d}🔧", "می\u{200c}رود"] {
            assert_eq!(super::tidy(name, 9).as_deref(), Some(name));
        }
    }
}
