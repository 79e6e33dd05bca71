//! A record is a version in one byte, a checksum in sixteen, and MessagePack with named fields.
//!
//! The checksum also covers the room's id and the record's number, so a record is valid only where
//! it was written. Every version must keep these first seventeen bytes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{
    model::RoomId,
    room::{Change, Document},
};

const VERSION: u8 = 1;
const CHECKSUM: usize = 16;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Record<'a> {
    /// The first record of every log.
    Whole(Cow<'a, Document>),
    Changes(Cow<'a, [Change]>),
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RecordError {
    #[error("is damaged: {0}")]
    Damaged(String),
    #[error("was written by a newer Runeloom (format {0}; this one reads {VERSION})")]
    Newer(u8),
}

impl Record<'_> {
    pub fn encode(&self, room: &RoomId, sequence: u64) -> Vec<u8> {
        let body = rmp_serde::to_vec_named(self).expect("a record is plain data");
        seal(VERSION, room, sequence, &body)
    }

    pub fn decode(room: &RoomId, sequence: u64, bytes: &[u8]) -> Result<Self, RecordError> {
        let damaged = |cause: &str| RecordError::Damaged(cause.into());
        let Some(([version, sum @ ..], body)) = bytes.split_first_chunk::<{ 1 + CHECKSUM }>()
        else {
            return Err(damaged("it is cut short"));
        };
        if *sum != checksum(*version, room, sequence, body) {
            return Err(damaged("its checksum is wrong"));
        }
        if *version > VERSION {
            return Err(RecordError::Newer(*version));
        }
        rmp_serde::from_slice(body).map_err(|error| damaged(&error.to_string()))
    }
}

fn seal(version: u8, room: &RoomId, sequence: u64, body: &[u8]) -> Vec<u8> {
    [&[version][..], &checksum(version, room, sequence, body), body].concat()
}

fn checksum(version: u8, room: &RoomId, sequence: u64, body: &[u8]) -> [u8; CHECKSUM] {
    let mut hasher = blake3::Hasher::new();
    hasher.update(&[version]).update(&sequence.to_le_bytes());
    hasher.update(room.as_bytes()).update(&[0]).update(body);
    let mut sum = [0; CHECKSUM];
    hasher.finalize_xof().fill(&mut sum);
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_damage_or_displacement_is_noticed() {
        let (room, other) = ("room".parse().unwrap(), "other".parse().unwrap());
        let record = Record::Changes(vec![Change::Visit("crossing".parse().unwrap())].into());
        let bytes = record.encode(&room, 7);
        assert_eq!(Record::decode(&room, 7, &bytes), Ok(record));

        let is_damaged = |result| matches!(result, Err(RecordError::Damaged(_)));
        assert!(is_damaged(Record::decode(&room, 8, &bytes)));
        assert!(is_damaged(Record::decode(&other, 7, &bytes)));
        for bit in 0..bytes.len() * 8 {
            let mut flipped = bytes.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert!(is_damaged(Record::decode(&room, 7, &flipped)));
            assert!(is_damaged(Record::decode(&room, 7, &bytes[..bit / 8])));
        }
    }

    #[test]
    fn a_newer_format_is_told_from_damage() {
        let room = "room".parse().unwrap();
        let bytes = seal(VERSION + 1, &room, 1, b"anything");
        assert_eq!(Record::decode(&room, 1, &bytes), Err(RecordError::Newer(VERSION + 1)));
    }
}
