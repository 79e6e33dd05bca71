//! Reads what clients send, trusting none of it.

use rmp_serde::decode::Error;
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};

use super::{ClientMessage, CloseCode, Farewell, Hello, VERSION};

/// The largest message from anyone but an editor, the hello included.
pub const MAX_SMALL_MESSAGE: usize = 32 << 10;

/// Decodes a message of at most `limit` bytes, whose maps and lists go at most `nesting` deep.
pub fn decode(bytes: &[u8], limit: usize, nesting: usize) -> Result<ClientMessage, Farewell> {
    if bytes.len() > limit {
        return Err(too_large(limit));
    }
    // Serde reserves room for as many items as a list claims, so first see that they are there.
    parse::<IgnoredAny>(bytes, nesting)?;
    parse(bytes, nesting)
}

/// Decodes a connection's first message.
pub fn decode_hello(bytes: &[u8], nesting: usize) -> Result<Hello, Farewell> {
    /// All that the hellos of different versions are sure to share.
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    if let Ok(Versioned { version }) = parse(bytes, nesting)
        && version != VERSION
    {
        let reason = format!("this server speaks version {VERSION} of the protocol, not {version}");
        return Err(Farewell::new(CloseCode::Version, reason));
    }
    match decode(bytes, MAX_SMALL_MESSAGE, nesting)? {
        ClientMessage::Hello(hello) => Ok(hello),
        _ => Err(Farewell::new(CloseCode::OutOfTurn, "the first message must be a hello")),
    }
}

pub fn too_large(limit: usize) -> Farewell {
    Farewell::new(CloseCode::TooLarge, format!("a message may have at most {limit} bytes"))
}

fn parse<T: DeserializeOwned>(mut bytes: &[u8], nesting: usize) -> Result<T, Farewell> {
    let malformed =
        |cause: String| Farewell::new(CloseCode::Malformed, format!("malformed message: {cause}"));
    let mut reader = rmp_serde::Deserializer::new(&mut bytes);
    // It refuses the depth that it is given.
    reader.set_max_depth(nesting + 1);
    let value = T::deserialize(&mut reader).map_err(|error| match error {
        Error::DepthLimitExceeded => malformed(format!("its depth of nesting is over {nesting}")),
        _ => malformed(error.to_string()),
    })?;
    if bytes.is_empty() { Ok(value) } else { Err(malformed("more follows its end".into())) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{
        fuzz,
        model::{self, Design, Overlay},
        protocol::{NewFork, NewRoom},
    };

    const NESTING: usize = 16;
    const KEY: &str = "0123456789abcdef0123456789abcdef";

    fn packed(value: serde_json::Value) -> Vec<u8> {
        rmp_serde::to_vec_named(&value).unwrap()
    }

    fn read(bytes: &[u8]) -> Result<ClientMessage, Farewell> {
        decode(bytes, usize::MAX, NESTING)
    }

    #[test]
    fn unknown_fields_are_ignored_unless_nested_too_deep() {
        let nested = |depth| (1..depth).fold(json!(1), |inner, _| json!([inner]));
        let play = |depth| read(&packed(json!({ "type": "play", "extra": nested(depth) })));
        assert_eq!(play(NESTING), Ok(ClientMessage::Play));
        assert_eq!(play(NESTING + 1).unwrap_err().code, CloseCode::Malformed);
    }

    #[test]
    fn a_hello_of_another_version_and_shape_is_told_the_version() {
        let hello = packed(json!({ "type": "greeting", "version": VERSION + 1 }));
        assert_eq!(decode_hello(&hello, NESTING).unwrap_err().code, CloseCode::Version);
    }

    #[test]
    fn lists_that_only_claim_to_be_long_cost_nothing() {
        let bytes = [&b"\x81\xa1x"[..], &b"\xdd\xff\xff\xff\xff".repeat(NESTING - 1)].concat();
        assert!(fuzz::peak(|| assert!(read(&bytes).is_err())) < 4 << 10);
    }

    #[test]
    fn any_bytes_are_a_message_or_refused_with_a_reason_that_fits_a_close_frame() {
        let rune = json!({ "kind": "chance", "at": [1, 2], "settings": { "odds": [1, 2] } });
        let thread = json!({ "from": "a", "output": "out", "to": "a", "input": "in" });
        let actor = json!({ "kind": "shade", "at": [1, 1], "facing": "east" });
        let edit = |ops| {
            let id = json!({ "stream": "s", "seq": 1 });
            json!({ "type": "edit", "id": id, "level": "l", "design": "main", "ops": ops })
        };
        let samples = [
            edit(json!([
                { "op": "add-rune", "id": "a", "rune": rune },
                { "op": "add-thread", "thread": thread },
                { "op": "set-rune", "id": "a", "setting": "odds", "value": null },
                { "op": "move-rune", "id": "a", "at": [-70_000, 300] },
            ])),
            edit(json!([
                { "op": "paint", "at": [1, 2], "tile": { "kind": "wall" } },
                { "op": "drop-actor", "id": "é", "actor": actor },
                { "op": "remove-actor", "id": "é" },
            ])),
            json!({
                "type": "hello", "version": VERSION, "key": KEY, "name": "Ash", "room": "r",
                "token": KEY, "resume": ["s"], "page": "p", "seen": { "era": "e", "revision": 9 },
            }),
            json!({ "type": "inspect", "target": { "type": "cell", "at": [1, 2] } }),
            json!({
                "type": "presence", "hand": { "loom": [1, -2], "drag": ["a", [3, 4]] },
                "chosen": ["a"], "pointing": { "nth": 1, "spot": { "type": "rune", "id": "a" } },
            }),
            json!({ "type": "restore", "checkpoint": 1, "stream": "s" }),
        ];
        fuzz::check(&samples.map(packed), 6_000, |bytes| {
            let (hello, message) = (decode_hello(bytes, NESTING), read(bytes));
            for farewell in [hello.as_ref().err(), message.as_ref().err()].into_iter().flatten() {
                assert!((1..=123).contains(&farewell.reason().len()));
            }
            if let Ok(ClientMessage::Edit(edit)) = &message {
                _ = model::apply(&edit.ops, &mut Design::default(), &mut Overlay::default());
            }
            message.is_ok()
        });
    }

    #[test]
    fn any_bytes_are_a_request_for_a_room_or_refused() {
        let room = json!({ "world": "base", "level": "meadow", "key": KEY });
        let fork = json!({ "room": "r", "token": KEY, "key": KEY, "checkpoint": 1 });
        fuzz::check(&[room.to_string(), fork.to_string()], 3_000, |bytes| {
            let room = serde_json::from_slice::<NewRoom>(bytes);
            serde_json::from_slice::<NewFork>(bytes).is_ok() || room.is_ok()
        });
    }
}
