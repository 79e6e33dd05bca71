//! A record is a version in one byte, a checksum in sixteen, and MessagePack with named fields. So
//! is an attachment.
//!
//! The checksum also covers the room's id and the record's number or the attachment's name, so
//! each is valid only where it was written. Every version must keep these first seventeen bytes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    model::RoomId,
    room::{Change, Document},
};

pub const VERSION: u8 = 1;
const CHECKSUM: usize = 16;
const MAX_NESTING: usize = 32;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Record<'a> {
    /// A checkpoint, and the first record of every log.
    Whole(Box<Document>),
    Changes(Cow<'a, [Change]>),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RecordError {
    #[error("is damaged: {0}")]
    Damaged(String),
    #[error("was written by a newer Runeloom (format {0}; this one reads {VERSION})")]
    Newer(u8),
}

#[derive(Clone, Copy)]
pub enum Place<'a> {
    Record(&'a RoomId, u64),
    Attachment(&'a RoomId, &'a str),
}

impl Place<'_> {
    pub fn seal(self, version: u8, body: &[u8]) -> Vec<u8> {
        [&[version][..], &self.checksum(version, body), body].concat()
    }

    /// The body, if this version may read it.
    pub fn unseal(self, bytes: &[u8]) -> Result<&[u8], RecordError> {
        let Some(([version, sum @ ..], body)) = bytes.split_first_chunk::<{ 1 + CHECKSUM }>()
        else {
            return Err(damaged("it is cut short"));
        };
        if *sum != self.checksum(*version, body) {
            return Err(damaged("its checksum is wrong"));
        }
        if *version > VERSION { Err(RecordError::Newer(*version)) } else { Ok(body) }
    }

    pub fn encode(self, value: &impl Serialize) -> Vec<u8> {
        self.seal(VERSION, &pack(value))
    }

    pub fn decode<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, RecordError> {
        unpack(self.unseal(bytes)?)
    }

    fn checksum(self, version: u8, body: &[u8]) -> [u8; CHECKSUM] {
        let (room, sequence, name) = match self {
            Self::Record(room, sequence) => (room, sequence, ""),
            Self::Attachment(room, name) => (room, 0, name),
        };
        let mut hasher = blake3::Hasher::new();
        hasher.update(&[version]).update(&sequence.to_le_bytes());
        hasher.update(room.as_bytes()).update(&[0]).update(name.as_bytes()).update(&[0]);
        let mut sum = [0; CHECKSUM];
        hasher.update(body).finalize_xof().fill(&mut sum);
        sum
    }
}

pub fn pack(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("it is plain data")
}

pub fn unpack<T: DeserializeOwned>(body: &[u8]) -> Result<T, RecordError> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(body);
    reader.set_max_depth(MAX_NESTING);
    T::deserialize(&mut reader).map_err(damaged)
}

pub fn damaged(cause: impl ToString) -> RecordError {
    RecordError::Damaged(cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_damage_or_displacement_is_noticed() {
        let (room, other) = ("room".parse().unwrap(), "other".parse().unwrap());
        let places = [
            Place::Record(&room, 7),
            Place::Record(&room, 8),
            Place::Record(&other, 7),
            Place::Attachment(&room, "run"),
            Place::Attachment(&room, "card"),
            Place::Attachment(&other, "run"),
        ];
        let is_damaged = |result: Result<String, _>| matches!(result, Err(RecordError::Damaged(_)));
        for (index, place) in places.iter().enumerate() {
            let bytes = place.encode(&"some words");
            assert_eq!(place.decode(&bytes), Ok("some words".to_owned()));
            for (other_index, other) in places.iter().enumerate() {
                assert_eq!(is_damaged(other.decode(&bytes)), other_index != index);
            }
            for bit in 0..bytes.len() * 8 {
                let mut flipped = bytes.clone();
                flipped[bit / 8] ^= 1 << (bit % 8);
                assert!(is_damaged(place.decode(&flipped)));
                assert!(is_damaged(place.decode(&bytes[..bit / 8])));
            }
        }
    }
}
