//! PNG, JPEG, WebP and GIF.

use super::{Checked, Damage, Rest, is_riff};

pub(super) fn check(bytes: &[u8]) -> Checked {
    match bytes {
        [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1a, b'\n', rest @ ..] => png(Rest(rest)),
        [0xff, 0xd8, rest @ ..] => jpeg(Rest(rest)),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', rest @ ..] => gif(Rest(rest)),
        _ if is_riff(bytes, b"WEBP") => webp(Rest(&bytes[4..])),
        _ => Err(Damage::Foreign),
    }
}

fn png(mut rest: Rest) -> Checked {
    let (mut has_header, mut has_pixels) = (false, false);
    loop {
        let length = u32::from_be_bytes(rest.array()?) as usize;
        let chunk = rest.take(length.saturating_add(4))?;
        let sum = u32::from_be_bytes(rest.array()?);
        // Browsers skip a damaged chunk that the picture can do without.
        if chunk[0].is_ascii_uppercase() && crc32fast::hash(chunk) != sum {
            return Err(Damage::Garbled);
        }
        match &chunk[..4] {
            b"IHDR" => has_header = true,
            b"IDAT" => has_pixels = has_header,
            b"IEND" => return has_pixels.then_some(()).ok_or(Damage::Garbled),
            _ => {}
        }
    }
}

fn jpeg(mut rest: Rest) -> Checked {
    const SCAN: u8 = 0xda;
    const END: u8 = 0xd9;
    // Segments are stepped over, since one may hold a thumbnail with an end of its own.
    loop {
        while rest.byte()? != 0xff {}
        let mut marker = 0xff;
        while marker == 0xff {
            marker = rest.byte()?;
        }
        match marker {
            SCAN => break,
            END => return Err(Damage::Garbled),
            0 | 1 | 0xd0..=0xd8 => {}
            _ => {
                let length = usize::from(u16::from_be_bytes(rest.array()?));
                rest.take(length.checked_sub(2).ok_or(Damage::Garbled)?)?;
            }
        }
    }
    rest.0.windows(2).rev().any(|pair| pair == [0xff, END]).then_some(()).ok_or(Damage::CutShort)
}

fn webp(mut rest: Rest) -> Checked {
    let length = u32::from_le_bytes(rest.array()?) as usize;
    rest.take(length)?.starts_with(b"WEBPVP8").then_some(()).ok_or(Damage::Garbled)
}

fn gif(mut rest: Rest) -> Checked {
    let palette = |flags: u8| if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) };
    let screen: [u8; 7] = rest.array()?;
    rest.take(palette(screen[4]))?;
    let mut has_frame = false;
    // Some programs leave out the closing `;`, and browsers don't mind.
    while !(has_frame && matches!(rest.0, [] | [b';', ..])) {
        match rest.byte()? {
            b'!' => rest.take(1)?,
            b',' => {
                has_frame = true;
                let frame: [u8; 9] = rest.array()?;
                rest.take(palette(frame[8]) + 1)?
            }
            _ => return Err(Damage::Garbled),
        };
        while let length @ 1.. = rest.byte()? {
            rest.take(length.into())?;
        }
    }
    Ok(())
}
