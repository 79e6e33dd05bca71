//! Pictures and sounds: whether a browser can be expected to show or play a file.
//!
//! Only the outer structure is checked. That finds a file that is empty, half saved or of another
//! sort, at a small part of the cost of decoding it.

mod raster;
mod sound;
mod svg;
#[cfg(test)]
mod tests;

use super::{Diagnostic, Result};

/// The client goes by the same extensions.
const EXTENSIONS: [(&str, Medium); 9] = [
    ("svg", Medium::Svg),
    ("png", Medium::Raster),
    ("jpg", Medium::Raster),
    ("jpeg", Medium::Raster),
    ("webp", Medium::Raster),
    ("gif", Medium::Raster),
    ("wav", Medium::Sound),
    ("ogg", Medium::Sound),
    ("mp3", Medium::Sound),
];

/// Browsers tell rasters apart by their bytes, and sounds too, so a JPEG called `.png` is fine.
#[derive(Clone, Copy)]
pub enum Medium {
    Svg,
    Raster,
    Sound,
}

enum Damage {
    Foreign,
    CutShort,
    Garbled,
}

impl Medium {
    pub fn of(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        EXTENSIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension)).map(|it| it.1)
    }

    /// For a message.
    pub fn extensions() -> String {
        EXTENSIONS.map(|(extension, _)| extension).join(", ")
    }

    pub fn check(self, path: &str, bytes: &[u8]) -> Result<()> {
        let (checked, what, formats) = match self {
            _ if bytes.is_empty() => {
                return Err(Diagnostic::error(path, "this file is empty").into());
            }
            Self::Svg => return svg::check(path, bytes),
            Self::Raster => (raster::check(bytes), "picture", "PNG, JPEG, WebP or GIF"),
            Self::Sound => (sound::check(bytes), "sound", "WAV, Ogg or MP3"),
        };
        let message = match checked {
            Ok(()) => return Ok(()),
            Err(Damage::Foreign) => format!("this is not a {formats} {what}"),
            Err(Damage::CutShort) => format!("this {what} is cut short"),
            Err(Damage::Garbled) => format!("this {what} is damaged"),
        };
        Err(Diagnostic::error(path, message).with_help("export or copy it again").into())
    }
}

type Checked<T = ()> = std::result::Result<T, Damage>;

/// The bytes that are still to be read.
struct Rest<'a>(&'a [u8]);

impl<'a> Rest<'a> {
    fn take(&mut self, length: usize) -> Checked<&'a [u8]> {
        self.0.split_off(..length).ok_or(Damage::CutShort)
    }

    fn array<const N: usize>(&mut self) -> Checked<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| Damage::CutShort)
    }

    fn byte(&mut self) -> Checked<u8> {
        Ok(self.take(1)?[0])
    }
}

/// Whether it begins a RIFF file of that form.
fn is_riff(bytes: &[u8], form: &[u8; 4]) -> bool {
    bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(form)
}
