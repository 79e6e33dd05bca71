//! A text file, however its editor saved it.

use std::ops::Range;

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{Diagnostic, Result};

pub const MAX_TEXT_FILE: u64 = 8 << 20;

#[derive(Clone, Debug)]
pub struct TextFile {
    /// As its author knows it.
    pub path: String,
    /// With LF line ends and no byte order mark.
    pub text: String,
}

impl TextFile {
    pub fn check_size(path: &str, size: u64) -> Result<()> {
        if size > MAX_TEXT_FILE {
            return Err(Diagnostic::error(
                path,
                format!("this file is larger than {} MiB", MAX_TEXT_FILE >> 20),
            )
            .into());
        }
        Ok(())
    }

    pub fn decode(path: impl Into<String>, bytes: &[u8]) -> Result<Self> {
        let path = path.into();
        Self::check_size(&path, bytes.len() as u64)?;
        // No text starts with a NUL, so one there betrays UTF-16 without its mark.
        let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
            [0, 1..=255, ..] => (UTF_16BE, 0),
            [1..=255, 0, ..] => (UTF_16LE, 0),
            _ => (UTF_8, 0),
        });
        let mut text = String::with_capacity(bytes.len() * 2 + 8);
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let (result, _) =
            decoder.decode_to_string_without_replacement(&bytes[mark..], &mut text, true);
        let file = Self {
            path,
            text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"),
        };
        if result == DecoderResult::InputEmpty {
            return Ok(file);
        }
        let error = file.error(
            file.text.len()..file.text.len(),
            format!("this is not {} text", encoding.name()),
        );
        Err(error.with_help("save the file as UTF-8").into())
    }

    pub fn error(&self, span: Range<usize>, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::error(&self.path, message).at(&self.text, span)
    }
}
