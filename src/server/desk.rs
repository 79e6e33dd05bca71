//! Where the large bodies of designs and levels wait their turn.

use std::sync::Arc;

use axum::{
    body::Bytes,
    extract::Request,
    http::{StatusCode, header},
};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tokio::{sync::Semaphore, task::spawn_blocking, time::timeout};

use super::api::{BODY_TIME, Failure, failure, too_slow};
use crate::format::MAX_TEXT_FILE;

const MAX_BODY: usize = MAX_TEXT_FILE as usize;

/// These bodies are large, and larger still once parsed.
pub struct Desk {
    /// In bytes, for all that are on their way in or waiting.
    space: Arc<Semaphore>,
    /// One is worked on at a time.
    turn: Arc<Semaphore>,
}

impl Desk {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            space: Semaphore::new(8 * MAX_BODY).into(),
            turn: Semaphore::new(1).into(),
        })
    }

    pub async fn work<T: Send + 'static>(
        &self,
        request: Request,
        job: impl FnOnce(Bytes) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let busy = || failure(StatusCode::SERVICE_UNAVAILABLE, "the server is busy; try again");
        let large = || {
            let reason = format!("a design or a level is at most {} MiB", MAX_BODY >> 20);
            failure(StatusCode::PAYLOAD_TOO_LARGE, reason)
        };
        let length = request.headers().get(header::CONTENT_LENGTH);
        if length
            .and_then(|it| it.to_str().ok()?.parse().ok())
            .is_some_and(|it: usize| it > MAX_BODY)
        {
            return Err(large());
        }
        // Space is taken as bytes come, so that a promise of them keeps nobody else out.
        let take = |bytes| self.space.clone().try_acquire_many_owned(bytes).map_err(|_| busy());
        let receive = async {
            let (mut body, mut space) = (Vec::new(), take(0)?);
            let mut parts = request.into_body().into_data_stream();
            while let Some(part) = parts.next().await {
                let part =
                    part.map_err(|_| failure(StatusCode::BAD_REQUEST, "the body was cut off"))?;
                if body.len() + part.len() > MAX_BODY {
                    return Err(large());
                }
                space.merge(take(part.len() as u32)?);
                body.extend_from_slice(&part);
            }
            Ok((Bytes::from(body), space))
        };
        let (body, space) = timeout(BODY_TIME, receive).await.map_err(|_| too_slow())??;
        let turn = timeout(BODY_TIME, self.turn.clone().acquire_owned()).await;
        // The job holds the permits, since it goes on when its request is dropped.
        let permits = (space, turn.map_err(|_| busy())?);
        let done = spawn_blocking(move || (job(body), permits).0).await;
        done.map_err(|_| failure(StatusCode::INTERNAL_SERVER_ERROR, "the file can't be read"))?
    }
}

pub fn unfit(cause: impl ToString) -> Failure {
    failure(StatusCode::UNPROCESSABLE_ENTITY, cause)
}

pub fn json<T: DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    serde_json::from_slice(body).map_err(unfit)
}
