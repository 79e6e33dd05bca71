//! A folder as text. A folder has exactly one listing, so parsing accepts nothing else.

use std::io::Write;

use super::{Error, Hash, Object, name};

pub(super) const HEADER: &str = "runeloom-tree 1\n";
/// The most bytes in one folder's listing.
pub const MAX_LISTING_BYTES: u64 = 16 << 20;
pub(super) const TOO_LONG: Error =
    Error::TooLarge { what: "bytes in one listing", most: MAX_LISTING_BYTES };

/// `lines` are sorted, and a folder's name ends in a slash.
pub(super) fn encode<'a>(lines: impl ExactSizeIterator<Item = (&'a str, Object)>) -> Vec<u8> {
    let mut text = Vec::with_capacity(HEADER.len() + lines.len() * 96);
    text.extend_from_slice(HEADER.as_bytes());
    lines.for_each(|(name, object)| push_line(&mut text, name, object));
    text
}

fn push_line(text: &mut Vec<u8>, name: &str, object: Object) {
    text.extend_from_slice(&object.hash.hex());
    writeln!(text, " {} {name}", object.size).expect("a vector takes every write");
}

/// `old` with other objects under the same names. Each of `lines` has its old object and its new.
pub(super) fn amend<'a>(
    old: &[u8],
    lines: impl Iterator<Item = (&'a str, Object, Object)>,
) -> Vec<u8> {
    let mut text = Vec::with_capacity(old.len() + 64);
    let (mut copied, mut start) = (0, HEADER.len());
    for (name, was, is) in lines {
        let digits = was.size.checked_ilog10().unwrap_or(0) as usize + 1;
        let end = start + 2 * blake3::OUT_LEN + digits + name.len() + "  \n".len();
        if was != is {
            text.extend_from_slice(&old[copied..start]);
            push_line(&mut text, name, is);
            copied = end;
        }
        start = end;
    }
    text.extend_from_slice(&old[copied..]);
    text
}

/// The lines of the listing named `hash`. A folder's name keeps its slash.
pub(crate) fn parse(hash: Hash, bytes: &[u8]) -> Result<Vec<(&str, Object)>, Error> {
    let bad = |reason: String| Error::BadListing { hash, reason };
    check_length(bytes)?;
    let text = str::from_utf8(bytes).map_err(|_| bad("it is not UTF-8".into()))?;
    let Some(body) = text.strip_prefix(HEADER) else {
        return Err(bad(format!("its first line is not `{}`", HEADER.trim_end())));
    };
    let mut lines: Vec<(&str, Object)> = Vec::new();
    for (line, number) in body.split_inclusive('\n').zip(2..) {
        let line = parse_line(line).map_err(|reason| bad(format!("line {number}: {reason}")))?;
        if lines.last().is_some_and(|last| last.0 >= line.0) {
            return Err(bad(format!("line {number}: a name is repeated or out of order")));
        }
        lines.push(line);
    }
    Ok(lines)
}

pub(super) fn check_length(listing: &[u8]) -> Result<(), Error> {
    if listing.len() as u64 > MAX_LISTING_BYTES {
        return Err(TOO_LONG);
    }
    Ok(())
}

fn parse_line(line: &str) -> Result<(&str, Object), &'static str> {
    const SHAPE: &str = "a line is a hash, a size and a name";
    let line = line.strip_suffix('\n').ok_or("the line has no line feed")?;
    let (hash, rest) = line.split_once(' ').ok_or(SHAPE)?;
    let (size, name) = rest.split_once(' ').ok_or(SHAPE)?;
    let hash = hash.parse().map_err(|_| "a hash is 64 lowercase hex digits")?;
    let is_plain = size == "0" || size.starts_with(|first| matches!(first, '1'..='9'));
    let size = size.parse().ok().filter(|_| is_plain);
    let size = size.ok_or("a size is a decimal number with no sign or leading zero")?;
    name::check(name.strip_suffix('/').unwrap_or(name))?;
    Ok((name, Object { hash, size }))
}

#[cfg(test)]
#[test]
fn any_bytes_are_refused_or_are_the_one_listing_of_their_folder() {
    let hash: Hash = "0".repeat(64).parse().unwrap();
    let sample = format!("{HEADER}{hash} 0 a.svg\n{hash} 120 a/\n{hash} 7 é\n");
    crate::fuzz::check(&[sample], 4_000, |bytes| {
        let lines = parse(hash, bytes);
        lines.map(|lines| assert_eq!(encode(lines.into_iter()), bytes)).is_ok()
    });
}
