//! SVG, which a browser shows as a picture only if it is well-formed XML in the right namespace.

use encoding_rs::{Encoding, UTF_8};
use roxmltree::{Document, Error, ParsingOptions};

use crate::format::{Diagnostic, Result};

const NAMESPACE: &str = "http://www.w3.org/2000/svg";
/// The most text that entities may add. Drawing programs use them for a few short strings.
const MAX_EXPANSION: usize = 32 << 20;
/// How many entities the parser lets one reference lead to.
const MAX_NESTED_ENTITIES: usize = 256;

pub(super) fn check(path: &str, bytes: &[u8]) -> Result<()> {
    let (text, encoding, is_garbled) = declared_encoding(bytes).unwrap_or(UTF_8).decode(bytes);
    let error = |at: usize, message: &str| Diagnostic::error(path, message).at(&text, at..at + 1);
    if is_garbled {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let error = error(at, &format!("this is not {} text", encoding.name()));
        return Err(error.with_help("save the picture as a plain SVG, in UTF-8").into());
    }
    if let Some(at) = text.find("<!ENTITY").filter(|_| expansion(&text) > MAX_EXPANSION) {
        let error = error(at, "this picture's entities could make it too large to check");
        return Err(error.with_help("save the picture as a plain SVG").into());
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&text, options).map_err(|cause| match cause {
        Error::NoRootNode | Error::UnclosedRootNode | Error::UnexpectedEndOfStream => {
            let last = text.trim_end().len().saturating_sub(1);
            error(last, "this picture is cut short").with_help("an SVG ends with `</svg>`")
        }
        _ => {
            let place = cause.pos();
            let cause = cause.to_string().replace(&format!(" at {place}"), "");
            Diagnostic::error(path, format!("this picture is not well-formed XML: {cause}"))
                .at_line(&text, place.row as usize)
        }
    })?;
    let root = document.root_element();
    let (name, at) = (root.tag_name(), root.range().start);
    if name.name() != "svg" {
        let message = format!("this picture begins with `<{:.40}>`, not `<svg>`", name.name());
        return Err(error(at, &message).into());
    }
    if name.namespace() != Some(NAMESPACE) {
        let error = error(at, "browsers won't show this picture: it is not in the SVG namespace");
        return Err(error.with_help(format!("write `<svg xmlns=\"{NAMESPACE}\" …>`")).into());
    }
    Ok(())
}

/// A bound on what entities add. The parser has none, and a small file can grow to gigabytes.
fn expansion(text: &str) -> usize {
    let size = |declaration: &str| {
        let value = declaration.find(['"', '\'']).and_then(|start| {
            let (quote, rest) = declaration[start..].split_at(1);
            Some(rest.split_once(quote)?.0)
        });
        let value = value.unwrap_or(text);
        (value.len(), value.len() == text.len() || value.contains('&'))
    };
    let sizes = text.split("<!ENTITY").skip(1).map(size);
    let (longest, nests) = sizes.fold((0, false), |all, one| (all.0.max(one.0), all.1 || one.1));
    let references = text.matches('&').count() - text.matches("&#").count();
    longest.saturating_mul(references).saturating_mul(if nests { MAX_NESTED_ENTITIES } else { 1 })
}

/// From `<?xml version="1.0" encoding="ISO-8859-1"?>`.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    // What could be read as ASCII is not UTF-16, whatever it says.
    Encoding::for_label(rest.split(['"', '\'']).nth(1)?.as_bytes()).map(Encoding::output_encoding)
}
