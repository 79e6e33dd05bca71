//! Messages as the server puts them on a socket.

use bytes::Bytes;
use tokio_tungstenite::tungstenite::protocol::frame::{
    FrameHeader,
    coding::{Data, OpCode},
};

use super::ServerMessage;

/// Most packets fit, and are built without growing.
const USUAL: usize = 512;

/// Whole WebSocket messages, built once for however many sockets, and sent in one write.
#[derive(Clone)]
pub struct Packet {
    pub bytes: Bytes,
    /// How many of them are frames of a run.
    pub frames: usize,
}

impl Packet {
    pub fn new(messages: &[ServerMessage]) -> Self {
        let header = FrameHeader { opcode: OpCode::Data(Data::Binary), ..FrameHeader::default() };
        let (mut bytes, mut payload) = (Vec::new(), Vec::with_capacity(USUAL));
        for message in messages {
            payload.clear();
            rmp_serde::encode::write_named(&mut payload, message).expect("a message is plain data");
            bytes.reserve(header.len(payload.len() as u64) + payload.len());
            header.format(payload.len() as u64, &mut bytes).expect("a vector takes any write");
            bytes.extend_from_slice(&payload);
        }
        let frames = messages.iter().filter(|it| matches!(it, ServerMessage::Frame(_))).count();
        Self { bytes: bytes.into(), frames }
    }

    #[cfg(test)]
    pub fn messages(&self) -> Vec<ServerMessage> {
        use bytes::Buf;
        let (mut rest, mut messages) = (std::io::Cursor::new(&self.bytes), Vec::new());
        while let Some((_, length)) = FrameHeader::parse(&mut rest).unwrap() {
            messages.push(rmp_serde::from_slice(&rest.copy_to_bytes(length as usize)).unwrap());
        }
        messages
    }
}
