//! A design as a line of letters and digits, which no chat program has a reason to change.
//! `docs/sharing.md` gives the format, and `client/src/share/code.ts` is this file's twin.

mod payload;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod writer;

use std::io::Read;

use flate2::read::DeflateDecoder;

use crate::model::Design;

const MARK: &[u8] = b"RLoom";
const VERSION: u8 = b'1';
const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/// A block of five bytes is written in seven digits, and the number of blocks in three.
const BLOCK_DIGITS: usize = 7;
const COUNT_DIGITS: usize = 3;
/// So a code has about a million characters at most.
const MAX_BLOCKS: usize = 150_000;
/// Once inflated.
const MAX_PAYLOAD: usize = 2 << 20;
/// How many things that start like a code are tried in one text.
const MAX_TRIES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CodeError {
    #[error("there is no share code in this text; one starts with `RLoom`")]
    Missing,
    #[error("this share code is cut short; ask for the whole of it")]
    Short,
    #[error("this share code is damaged; ask for it again")]
    Damaged,
    #[error("this share code was made by a newer Runeloom")]
    Newer,
    #[error("this share code holds more than a design may")]
    Large,
}

type Result<T> = std::result::Result<T, CodeError>;

/// The design of the first sound code in `text`, whatever is around it or has come between its
/// letters. Codes hold no ids, so its runes are named anew, in the same order.
pub fn read_code(text: &str) -> Result<Design> {
    let letters = letters_of(text);
    let starts = (letters.windows(MARK.len() + 1).enumerate())
        .filter(|(_, head)| head.starts_with(MARK) && head[MARK.len()].is_ascii_digit());
    let mut first_error = None;
    for (start, _) in starts.take(MAX_TRIES) {
        match unwrap(&letters[start + MARK.len()..]).and_then(|bytes| payload::read(&bytes)) {
            Ok(design) => return Ok(design),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    Err(first_error.unwrap_or(CodeError::Missing))
}

/// In a link, what has come between the letters may be spelt as `%0A`.
fn letters_of(text: &str) -> Vec<u8> {
    let (mut rest, mut letters) = (text.as_bytes(), Vec::new());
    loop {
        rest = match rest {
            [] => return letters,
            [b'%', a, b, rest @ ..] if a.is_ascii_hexdigit() && b.is_ascii_hexdigit() => rest,
            [first, rest @ ..] => {
                letters.extend(Some(*first).filter(u8::is_ascii_alphanumeric));
                rest
            }
        };
    }
}

fn number_of(digits: &[u8]) -> u64 {
    let value = |digit| DIGITS.partition_point(|other| other < digit) as u64;
    digits.iter().fold(0, |number, digit| number * 62 + value(digit))
}

/// The payload of the code whose version `letters` start with.
fn unwrap(letters: &[u8]) -> Result<Vec<u8>> {
    let (&[version, ref count @ ..], rest) =
        letters.split_first_chunk::<{ 1 + COUNT_DIGITS }>().ok_or(CodeError::Short)?;
    if version != VERSION {
        return Err(if version > VERSION { CodeError::Newer } else { CodeError::Damaged });
    }
    let blocks = number_of(count) as usize;
    if blocks > MAX_BLOCKS {
        return Err(CodeError::Large);
    }
    let mut bytes = Vec::new();
    for block in rest.get(..blocks * BLOCK_DIGITS).ok_or(CodeError::Short)?.chunks(BLOCK_DIGITS) {
        let [0, 0, 0, block @ ..] = number_of(block).to_be_bytes() else {
            return Err(CodeError::Damaged);
        };
        bytes.extend(block);
    }
    let (sum, deflated) = bytes.split_first_chunk().ok_or(CodeError::Damaged)?;
    if u32::from_be_bytes(*sum) != crc32fast::hash(deflated) {
        return Err(CodeError::Damaged);
    }
    let mut payload = Vec::new();
    let mut inflater = DeflateDecoder::new(deflated).take(MAX_PAYLOAD as u64 + 1);
    inflater.read_to_end(&mut payload).map_err(|_| CodeError::Damaged)?;
    if payload.len() > MAX_PAYLOAD { Err(CodeError::Large) } else { Ok(payload) }
}
