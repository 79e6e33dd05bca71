//! Messages as the server puts them on a socket.

use bytes::Bytes;
use tokio_tungstenite::tungstenite::protocol::frame::{
    FrameHeader,
    coding::{Data, OpCode},
};

use super::ServerMessage;

/// Whole WebSocket frames, built once for however many sockets, and sent in one write.
#[derive(Clone)]
pub struct Packet(pub Bytes);

impl Packet {
    pub fn new(messages: &[ServerMessage]) -> Self {
        let header = FrameHeader { opcode: OpCode::Data(Data::Binary), ..FrameHeader::default() };
        let (mut frames, mut payload) = (Vec::new(), Vec::new());
        for message in messages {
            payload.clear();
            rmp_serde::encode::write_named(&mut payload, message).expect("a message is plain data");
            header.format(payload.len() as u64, &mut frames).expect("a vector takes any write");
            frames.extend_from_slice(&payload);
        }
        Self(frames.into())
    }
}
