//! Reads what clients send, trusting none of it.

use serde::{Deserialize, de::DeserializeOwned};

use super::{ClientMessage, CloseCode, Farewell, Hello, VERSION};

/// The largest message from an editor.
pub const MAX_MESSAGE: usize = 4 << 20;
/// The largest message from anyone else, the hello included.
pub const MAX_SMALL_MESSAGE: usize = 32 << 10;
const MAX_NESTING: usize = 16;

/// Decodes a message of at most `limit` bytes.
pub fn decode(bytes: &[u8], limit: usize) -> Result<ClientMessage, Farewell> {
    parse(bytes, limit)
}

/// Decodes a connection's first message.
pub fn decode_hello(bytes: &[u8]) -> Result<Hello, Farewell> {
    /// All that the hellos of different versions are sure to share.
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    if let Ok(Versioned { version }) = parse(bytes, MAX_SMALL_MESSAGE)
        && version != VERSION
    {
        let reason = format!("this server speaks version {VERSION} of the protocol, not {version}");
        return Err(Farewell::new(CloseCode::Version, reason));
    }
    match decode(bytes, MAX_SMALL_MESSAGE)? {
        ClientMessage::Hello(hello) => Ok(hello),
        _ => Err(Farewell::new(CloseCode::OutOfTurn, "the first message must be a hello")),
    }
}

pub fn too_large(limit: usize) -> Farewell {
    Farewell::new(CloseCode::TooLarge, format!("a message may have at most {limit} bytes"))
}

fn parse<T: DeserializeOwned>(mut bytes: &[u8], limit: usize) -> Result<T, Farewell> {
    let malformed =
        |cause: String| Farewell::new(CloseCode::Malformed, format!("malformed message: {cause}"));
    if bytes.len() > limit {
        return Err(too_large(limit));
    }
    let mut reader = rmp_serde::Deserializer::new(&mut bytes);
    reader.set_max_depth(MAX_NESTING);
    let value = T::deserialize(&mut reader).map_err(|error| malformed(error.to_string()))?;
    if bytes.is_empty() { Ok(value) } else { Err(malformed("more follows its end".into())) }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;
    use serde_json::json;

    use super::*;

    fn packed(value: serde_json::Value) -> Vec<u8> {
        rmp_serde::to_vec_named(&value).unwrap()
    }

    #[test]
    fn unknown_fields_are_ignored_unless_nested_too_deep() {
        let nested = |depth| (0..depth).fold(json!(1), |inner, _| json!([inner]));
        let play = |depth| decode(&packed(json!({ "type": "play", "extra": nested(depth) })), 1000);
        assert_eq!(play(8), Ok(ClientMessage::Play));
        assert_eq!(play(MAX_NESTING).unwrap_err().code, CloseCode::Malformed);
    }

    #[test]
    fn a_hello_of_another_version_and_shape_is_told_the_version() {
        let hello = packed(json!({ "type": "greeting", "version": VERSION + 1 }));
        assert_eq!(decode_hello(&hello).unwrap_err().code, CloseCode::Version);
    }

    #[test]
    fn a_mutated_message_is_decoded_or_refused_with_a_reason_that_fits_a_close_frame() {
        let rune = json!({ "kind": "chance", "at": [1, 2], "settings": { "odds": [1, 2] } });
        let edit = packed(json!({
            "type": "edit", "id": { "stream": "s", "seq": 1 }, "level": "l", "design": "main",
            "ops": [{ "op": "add-rune", "id": "é", "rune": rune }],
        }));
        assert!(decode(&edit, MAX_MESSAGE).is_ok());
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..5_000 {
            let mut bytes = edit.clone();
            for _ in 0..rng.random_range(1..4) {
                bytes[rng.random_range(0..edit.len())] = rng.random();
            }
            if let Err(farewell) = decode(&bytes, MAX_MESSAGE) {
                assert!((1..=123).contains(&farewell.reason().len()));
            }
        }
    }
}
