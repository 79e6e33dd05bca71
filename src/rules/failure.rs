//! Turns what went wrong in a script into a diagnostic with its file, line and traceback.

use super::{RULES, Source, Sources, hints};
use crate::{
    format::{Diagnostic, Unknown},
    sim::Fault,
};

/// The most lines of a traceback.
const MAX_FRAMES: usize = 8;

/// A wrong use of the API.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Mistake {
    pub message: String,
    pub help: String,
}

impl Mistake {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: String::new() }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn impure() -> Self {
        Self::new("this rule went two different ways on the same answers").with_help(
            "don't loop over a table whose keys are tables or functions: its order varies",
        )
    }
}

impl From<Unknown> for Mistake {
    fn from(Unknown { message, help }: Unknown) -> Self {
        Self { message, help }
    }
}

impl From<Mistake> for mlua::Error {
    fn from(mistake: Mistake) -> Self {
        Self::external(mistake)
    }
}

/// Splits `world/rules/a.luau:12: rest` into the file, the line and the rest.
pub fn location<'a, 'b>(
    sources: &'a Sources,
    text: &'b str,
) -> Option<(&'a Source, usize, &'b str)> {
    let (path, rest) = text.trim_start().split_once(':')?;
    let digits = rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(rest.len());
    let line = rest[..digits].parse().ok()?;
    Some((sources.get(path)?, line, rest[digits..].trim_start_matches([':', ' '])))
}

/// `key` is the field of `source` to point at when Luau gives no line.
pub fn diagnose(error: &mlua::Error, sources: &Sources, source: &Source, key: &str) -> Fault {
    let (mut cause, mut traceback) = (error, "");
    while let mlua::Error::CallbackError { cause: inner, traceback: frames } = cause {
        (cause, traceback) = (inner, frames);
    }
    let Mistake { message, help } = match cause {
        mlua::Error::RuntimeError(text) => {
            let (message, frames) =
                text.split_once("\nstack traceback:").unwrap_or((text, traceback));
            traceback = frames;
            hints::misused_handle(message).unwrap_or_else(|| Mistake::new(message))
        }
        mlua::Error::MemoryError(_) => super::vm::too_much_memory(),
        other => other.downcast_ref().cloned().unwrap_or_else(|| Mistake::new(other.to_string())),
    };
    let frames: Vec<&str> =
        traceback.lines().map(str::trim).filter(|frame| frame.starts_with(RULES)).collect();
    let stated = location(sources, &message);
    let message = stated.map_or(&*message, |(_, _, rest)| rest);
    let diagnostic = match stated.or_else(|| location(sources, frames.first()?)) {
        Some((source, line, _)) => {
            Diagnostic::error(&source.path, message).at_line(&source.text, line)
        }
        None => source.error_at_key(key, message),
    };
    let mut lines: Vec<String> = [help].into_iter().filter(|help| !help.is_empty()).collect();
    // A traceback of one frame would only say again where the mistake is.
    let shown = if frames.len() > 1 { MAX_FRAMES } else { 0 };
    for (source, line, _) in frames.iter().take(shown).filter_map(|it| location(sources, it)) {
        lines.push(format!("at {}:{line}", source.path));
    }
    diagnostic.with_help(lines.join("\n")).into()
}
