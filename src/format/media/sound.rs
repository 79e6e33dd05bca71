//! WAV, Ogg and MP3.

use super::{Checked, Damage, Rest, is_riff};

/// A program that writes a WAV to a pipe can't go back to state its length, and states about 2 or 4 GiB.
const UNKNOWN_LENGTH: usize = 0x7fff_0000;

pub(super) fn check(bytes: &[u8]) -> Checked {
    match bytes {
        [b'O', b'g', b'g', b'S', ..] => ogg(Rest(bytes)),
        _ if is_riff(bytes, b"WAVE") => wav(Rest(&bytes[12..])),
        _ => mp3(Rest(bytes)),
    }
}

fn wav(mut rest: Rest) -> Checked {
    let mut has_format = false;
    loop {
        let (name, length) = (rest.array()?, u32::from_le_bytes(rest.array()?) as usize);
        match &name {
            b"data" if !has_format => return Err(Damage::Garbled),
            b"data" if length >= UNKNOWN_LENGTH => return Ok(()),
            b"data" => return rest.take(length).map(drop),
            name => has_format |= name == b"fmt ",
        }
        rest.take(length.saturating_add(length % 2))?;
    }
}

fn ogg(mut rest: Rest) -> Checked {
    let mut has_sound = false;
    while !rest.0.is_empty() && rest.0.iter().zip(b"OggS").all(|(own, due)| own == due) {
        let header: [u8; 27] = rest.array()?;
        let lengths = rest.take(header[26].into())?;
        rest.take(lengths.iter().map(|&length| usize::from(length)).sum())?;
        // The pages that only describe the sound are at position 0.
        has_sound |= header[6..14] != [0; 8];
    }
    has_sound.then_some(()).ok_or(Damage::CutShort)
}

fn mp3(mut rest: Rest) -> Checked {
    let mut lack = Damage::Foreign;
    while rest.0.starts_with(b"ID3") {
        let header: [u8; 10] = rest.array()?;
        let length = header[6..].iter().fold(0, |sum, &byte| sum << 7 | usize::from(byte & 0x7f));
        rest.take(length)?;
        lack = Damage::CutShort;
    }
    // Taggers leave padding, and footers.
    let start = rest.0.windows(3).take(4_096).position(|it| frame_length(it).is_some());
    let is_tagged = matches!(lack, Damage::CutShort);
    rest.take(start.filter(|&start| start == 0 || is_tagged).ok_or(lack)?)?;
    while let Some(length) = frame_length(rest.0) {
        rest.take(length)?;
    }
    Ok(())
}

/// Of the MPEG layer III frame that begins here.
fn frame_length(bytes: &[u8]) -> Option<usize> {
    const KILOBITS: [[usize; 14]; 2] = [
        [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
        [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
    ];
    let &[0xff, kind, rates, ..] = bytes else { return None };
    let (kilobits, samples, halvings) = match kind & 0xfe {
        0xfa => (KILOBITS[0], 1_152, 0),
        0xf2 => (KILOBITS[1], 576, 1),
        0xe2 => (KILOBITS[1], 576, 2),
        _ => return None,
    };
    let kilobits = kilobits.get(usize::from(rates >> 4).checked_sub(1)?)?;
    let hertz = [44_100, 48_000, 32_000].get(usize::from(rates >> 2 & 3))? >> halvings;
    Some(samples * kilobits * 125 / hertz + usize::from(rates >> 1 & 1))
}
