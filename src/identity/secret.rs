use std::fmt;

use serde::{Deserialize, Serialize};

/// A key or a token. It can't be printed by accident, and comparing it leaks nothing through time.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secret(String);

impl Secret {
    /// 128 bits from a cryptographic generator, as hex digits.
    pub fn random() -> Self {
        Self(format!("{:032x}", rand::random::<u128>()))
    }

    /// `text` with `blot` for each piece of the secret that is too long to be there by chance.
    /// Neither case nor anything but letters and digits counts, so a wrapped link is caught too.
    pub fn blot_out(&self, text: &str, blot: &str) -> String {
        const PIECE: usize = 8;
        let (places, letters): (Vec<_>, Vec<_>) = (text.bytes().enumerate())
            .filter(|(_, byte)| byte.is_ascii_alphanumeric())
            .map(|(place, byte)| (place, byte.to_ascii_lowercase()))
            .unzip();
        let (mut rest, mut copied, mut blotted_up_to) = (String::new(), 0, None);
        for (index, piece) in letters.windows(PIECE).enumerate() {
            if self.0.as_bytes().windows(PIECE).any(|own| own == piece) {
                if blotted_up_to.is_none_or(|end| index > end) {
                    rest.extend([&text[copied..places[index]], blot]);
                }
                (copied, blotted_up_to) = (places[index + PIECE - 1] + 1, Some(index + PIECE));
            }
        }
        rest + &text[copied..]
    }

    pub(super) fn expose(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Secret {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        // `blake3::Hash` compares in constant time, and hashing evens out the lengths.
        blake3::hash(self.0.as_bytes()) == blake3::hash(other.0.as_bytes())
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<secret>")
    }
}
