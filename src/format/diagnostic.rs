//! What is wrong with a file, where, and what to do about it.

use std::{fmt, ops::Range};

use serde::{Deserialize, Serialize};

/// The longest message, excerpt or traceback. Rules can make them any length.
const MAX_TEXT: usize = 2_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Diagnostic {
    pub severity: Severity,
    /// As its author knows it, such as `world/rules/creatures/shade.luau`.
    pub file: String,
    pub place: Option<Place>,
    pub message: String,
    /// What to do, or for a rule that failed, its traceback.
    pub help: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
}

/// A stretch of one line. Lines and columns count characters, from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Place {
    pub line: u32,
    pub column: u32,
    pub length: u32,
    /// The whole line.
    pub text: String,
}

impl Diagnostic {
    pub fn error(file: impl Into<String>, message: impl AsRef<str>) -> Self {
        let message = printable(message.as_ref());
        Self { severity: Severity::Error, file: file.into(), place: None, message, help: None }
    }

    pub fn warning(file: impl Into<String>, message: impl AsRef<str>) -> Self {
        Self::error(file, message).into_warning()
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn with_help(self, help: impl AsRef<str>) -> Self {
        Self { help: Some(printable(help.as_ref())).filter(|help| !help.is_empty()), ..self }
    }

    /// Points at the bytes `span` of `source`, as far as they lie on one line.
    pub fn at(self, source: &str, span: Range<usize>) -> Self {
        let start = source.floor_char_boundary(span.start);
        let line_start = source[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = source[start..].find('\n').map_or(source.len(), |newline| start + newline);
        let end = source.floor_char_boundary(span.end).clamp(start, line_end);
        let place = Place {
            line: source[..start].matches('\n').count() as u32 + 1,
            column: source[line_start..start].chars().count() as u32 + 1,
            length: source[start..end].chars().count() as u32,
            text: printable(&source[line_start..line_end].replace(['\t', '\r'], " ")),
        };
        Self { place: Some(place), ..self }
    }

    /// Points at the whole of a line, counted from 1.
    pub fn at_line(self, source: &str, line: usize) -> Self {
        let line = line.clamp(1, source.lines().count().max(1));
        let start: usize = source.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let text = source[start..].lines().next().unwrap_or("");
        let indent = text.len() - text.trim_start().len();
        self.at(source, start + indent..start + text.trim_end().len().max(indent))
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Cuts `text` to length and replaces what a terminal would obey rather than show.
pub fn printable(text: &str) -> String {
    let shown =
        |letter: char| if letter.is_control() && letter != '\n' { '\u{fffd}' } else { letter };
    let mut letters = text.chars();
    let mut kept: String = letters.by_ref().take(MAX_TEXT).map(shown).collect();
    kept.extend(letters.next().map(|_| '…'));
    kept
}

/// One line: `file:line:column: message`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.file))?;
        if let Some(place) = &self.place {
            write!(f, ":{}:{}", place.line, place.column)?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Diagnostic {}
