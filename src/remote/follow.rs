//! A stay in a room, across as many connections as it takes.

use std::time::Duration;

use bytes::Bytes;
use futures_util::{Stream, stream};
use tokio::time::{Instant, sleep};

use super::{Dialer, Error, connection::Connection};
use crate::protocol::Hello;

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// After a connection that lasted this long, the pauses start again from the first.
const STEADY: Duration = Duration::from_secs(10);

pub enum News {
    Message(Bytes),
    /// Another try follows. If it works, a welcome and a snapshot come again.
    Interrupted(Error),
}

struct Stay {
    dialer: Dialer,
    hello: Hello,
    connection: Option<(Connection, Instant)>,
    was_admitted: bool,
    pause: Duration,
}

impl Stay {
    async fn receive(&mut self) -> Result<Bytes, Error> {
        let (mut connection, opened) = match self.connection.take() {
            Some(open) => open,
            None => {
                if self.was_admitted {
                    // The jitter keeps a crowd from returning all at once.
                    sleep(self.pause.mul_f64(rand::random_range(0.5..1.0))).await;
                    self.pause = LONGEST_PAUSE.min(self.pause * 2);
                }
                (self.dialer.join(self.hello.clone()).await?, Instant::now())
            }
        };
        let received = connection.receive().await;
        if received.is_ok() {
            (self.connection, self.was_admitted) = (Some((connection, opened)), true);
        } else if opened.elapsed() >= STEADY {
            self.pause = FIRST_PAUSE;
        }
        received
    }
}

/// It ends after an error: one that is final, or any before the room has first answered.
pub fn follow(dialer: Dialer, hello: Hello) -> impl Stream<Item = Result<News, Error>> {
    let stay = Stay { dialer, hello, connection: None, was_admitted: false, pause: FIRST_PAUSE };
    stream::unfold(Some(stay), async |stay| {
        let mut stay = stay?;
        Some(match stay.receive().await {
            Ok(bytes) => (Ok(News::Message(bytes)), Some(stay)),
            Err(error) if error.is_final() || !stay.was_admitted => (Err(error), None),
            Err(error) => (Ok(News::Interrupted(error)), Some(stay)),
        })
    })
}
