//! Only pages write codes. This writer is what theirs is held to, by the vectors that it makes.

use std::{collections::BTreeMap, io::Write};

use flate2::{Compression, write::DeflateEncoder};

use super::{payload::MAX_NAMES, *};
use crate::model::*;

const BLOCK_BYTES: usize = 5;

pub fn write_code(design: &Design) -> Result<String> {
    let payload = payload_of(design)?;
    if payload.len() > MAX_PAYLOAD {
        return Err(CodeError::Large);
    }
    wrap(&payload)
}

fn digits_of(number: u64, count: usize) -> impl Iterator<Item = char> {
    (0..count as u32).rev().map(move |at| DIGITS[(number / 62u64.pow(at) % 62) as usize].into())
}

pub fn wrap(payload: &[u8]) -> Result<String> {
    let mut deflater = DeflateEncoder::new(vec![0; 4], Compression::best());
    let deflated = deflater.write_all(payload).and_then(|()| deflater.finish());
    let mut bytes = deflated.expect("memory takes any write");
    let blocks = bytes.len().div_ceil(BLOCK_BYTES);
    if blocks > MAX_BLOCKS {
        return Err(CodeError::Large);
    }
    bytes.resize(blocks * BLOCK_BYTES, 0);
    let sum = crc32fast::hash(&bytes[4..]);
    bytes[..4].copy_from_slice(&sum.to_be_bytes());

    let mut code: String = MARK.iter().chain([&VERSION]).map(|&byte| char::from(byte)).collect();
    code.extend(digits_of(blocks as u64, COUNT_DIGITS));
    for block in bytes.chunks(BLOCK_BYTES) {
        let number = block.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
        code.extend(digits_of(number, BLOCK_DIGITS));
    }
    Ok(code)
}

#[derive(Default)]
struct Writer<'a> {
    bytes: Vec<u8>,
    names: Vec<&'a Name>,
    known: BTreeMap<&'a Name, usize>,
}

impl<'a> Writer<'a> {
    fn count(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn signed(&mut self, number: i32) {
        self.count((number << 1 ^ number >> 31) as u32 as usize);
    }

    fn text(&mut self, text: &str) {
        self.count(text.len());
        self.bytes.extend(text.as_bytes());
    }

    fn name(&mut self, name: &'a Name) {
        let index = *self.known.entry(name).or_insert(self.names.len());
        if index == self.names.len() {
            self.names.push(name);
        }
        self.count(index);
    }

    fn point(&mut self, at: Point, last: &mut Point) {
        self.signed(at.0 - last.0);
        self.signed(at.1 - last.1);
        *last = at;
    }

    fn value(&mut self, value: &'a Value) {
        match value {
            Value::Flag(flag) => self.count(usize::from(*flag)),
            Value::Number(number) => {
                self.count(2);
                self.signed(*number);
            }
            Value::Name(name) => {
                self.count(3);
                self.name(name);
            }
            Value::Pair(first, second) => {
                self.count(4);
                self.signed(*first);
                self.signed(*second);
            }
        }
    }
}

pub fn payload_of(Design { runes, threads, notes }: &Design) -> Result<Vec<u8>> {
    let (mut body, mut last) = (Writer::default(), Point::default());
    body.count(runes.len());
    for Rune { kind, at, settings, muted, label } in runes.values() {
        body.name(kind);
        body.point(*at, &mut last);
        body.count(settings.len() << 2 | usize::from(label.is_some()) << 1 | usize::from(*muted));
        for (setting, value) in settings {
            body.name(setting);
            body.value(value);
        }
        label.iter().for_each(|label| body.text(label));
    }
    let index: BTreeMap<&RuneId, i32> = runes.keys().zip(0..).collect();
    let mut last_from = 0;
    body.count(threads.len());
    for Thread { from, output, to, input } in threads {
        body.signed(index[from] - last_from);
        body.name(output);
        body.signed(index[to] - index[from]);
        body.name(input);
        last_from = index[from];
    }
    body.count(notes.len());
    for Note { at, text } in notes.values() {
        body.point(*at, &mut last);
        body.text(text);
    }
    if body.names.len() > MAX_NAMES {
        return Err(CodeError::Large);
    }
    let mut head = Writer::default();
    head.count(body.names.len());
    body.names.iter().for_each(|name| head.text(name));
    Ok([head.bytes, body.bytes].concat())
}
