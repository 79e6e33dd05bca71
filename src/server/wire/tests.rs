use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncWriteExt, BufWriter, DuplexStream, duplex};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{Message, protocol::Role},
};

use super::*;
use crate::protocol::{CloseCode, ServerMessage};

type Client = WebSocketStream<DuplexStream>;

/// The pipe takes a few bytes at a time, and the stream holds bytes back until flushed, as TLS does.
async fn pair(pipe: usize) -> (Arc<Wire<BufWriter<DuplexStream>>>, Client) {
    let (near, far) = duplex(pipe);
    (Wire::new(BufWriter::new(near)), Client::from_raw_socket(far, Role::Client, None).await)
}

fn packet(text: impl ToString) -> Packet {
    Packet::new(&[ServerMessage::Refused { reason: text.to_string() }])
}

fn text_of(message: Message) -> String {
    match rmp_serde::from_slice(&message.into_data()).unwrap() {
        ServerMessage::Refused { reason } => reason,
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn short_writes_pongs_and_the_close_arrive_whole_and_in_order() {
    let (wire, mut client) = pair(7).await;
    let mut server =
        WebSocketStream::from_raw_socket(Shared(wire.clone()), Role::Server, None).await;
    let task = wire.clone();
    tokio::spawn(async move {
        tokio::select! {
            _ = async { while server.next().await.is_some() {} } => {}
            _ = task.attend() => {}
        }
        task.finish().await;
    });
    wire.send(&packet("too early"));
    wire.start(&packet("start"));
    assert_eq!(text_of(client.next().await.unwrap().unwrap()), "start");
    for round in 1..20 {
        let long = "x".repeat(round * 999);
        assert!(wire.send(&packet(&long)));
        client.send(Message::Ping(vec![round as u8].into())).await.unwrap();
        assert_eq!(text_of(client.next().await.unwrap().unwrap()), long);
        assert_eq!(client.next().await.unwrap().unwrap(), Message::Pong(vec![round as u8].into()));
    }
    wire.send(&packet("last"));
    wire.close(&Farewell::new(CloseCode::Token, "é".repeat(100)));
    wire.send(&packet("too late"));
    assert_eq!(text_of(client.next().await.unwrap().unwrap()), "last");
    let Message::Close(Some(close)) = client.next().await.unwrap().unwrap() else { panic!() };
    assert_eq!((u16::from(close.code), close.reason.as_str()), (4001, &*"é".repeat(61)));
    assert!(client.next().await.is_none());
}

#[tokio::test]
async fn a_client_that_does_not_read_costs_little_and_then_starts_afresh() {
    let (wire, mut client) = pair(4096).await;
    let numbered = |number: usize| format!("{number:1000}");
    wire.start(&packet("y".repeat(2 * MAX_BACKLOG)));
    let taken = (0..2_000).filter(|&number| wire.send(&packet(numbered(number)))).count();
    assert_eq!(taken, MAX_BACKLOG.div_ceil(packet(numbered(0)).bytes.len()));

    let reading = async {
        client.next().await;
        for number in 0..taken {
            assert_eq!(text_of(client.next().await.unwrap().unwrap()), numbered(number));
        }
    };
    assert_eq!(tokio::join!(wire.attend(), reading).0, Notice::CaughtUp);
    wire.send(&packet("still missed"));
    wire.start(&packet("snapshot"));
    wire.send(&packet("delta"));
    for expected in ["snapshot", "delta"] {
        assert_eq!(text_of(client.next().await.unwrap().unwrap()), expected);
    }
}

#[tokio::test]
async fn pongs_that_nobody_reads_are_bounded() {
    let (wire, _client) = pair(7).await;
    let (mut shared, mut taken) = (Shared(wire), 0);
    while taken < 2 * MAX_CONTROL_BACKLOG && shared.write_all(&[0x8a, 0]).await.is_ok() {
        taken += 2;
    }
    assert!(taken <= MAX_CONTROL_BACKLOG + 7);
}

#[tokio::test]
async fn a_write_to_a_dead_stream_tells_the_task() {
    let (wire, client) = pair(64).await;
    drop(client);
    assert_eq!(tokio::join!(wire.attend(), async { wire.start(&packet("hi")) }).0, Notice::Closed);
}
