//! Designs as files and codes. Pages have them read and written here, so that there is one parser.

use std::sync::Arc;

use axum::{
    Extension, Json,
    body::{Bytes, to_bytes},
    extract::{Path, Request, State},
    http::{StatusCode, header},
};
use serde::de::DeserializeOwned;
use tokio::{sync::Semaphore, task::spawn_blocking, time::timeout};

use super::api::{BODY_TIME, Failure, answer, failure};
use crate::{
    format::{DesignFile, MAX_TEXT_FILE, TextFile, read_code, write_design},
    host::Host,
    model::Design,
    protocol::{Exported, Imported, NewRoom, RoomMade, SharedDesign},
    world::World,
};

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
        let length = length.and_then(|it| it.to_str().ok()?.parse().ok()).unwrap_or(MAX_BODY);
        if length > MAX_BODY {
            return Err(large());
        }
        let space = self.space.clone().try_acquire_many_owned(length as u32).map_err(|_| busy())?;
        let body = timeout(BODY_TIME, to_bytes(request.into_body(), length))
            .await
            .map_err(|_| failure(StatusCode::REQUEST_TIMEOUT, "the body did not come in time"))?
            .map_err(|_| large())?;
        let turn = timeout(BODY_TIME, self.turn.clone().acquire_owned()).await;
        // The job holds the permits, since it goes on when its request is dropped.
        let permits = (space, turn.map_err(|_| busy())?);
        let done = spawn_blocking(move || (job(body), permits).0).await;
        done.map_err(|_| failure(StatusCode::INTERNAL_SERVER_ERROR, "the file can't be read"))?
    }
}

fn unfit(cause: impl ToString) -> Failure {
    failure(StatusCode::UNPROCESSABLE_ENTITY, cause)
}

pub fn json<T: DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    serde_json::from_slice(body).map_err(unfit)
}

pub fn world_of(host: &Host, id: &str) -> Result<Arc<World>, Failure> {
    let world = id.parse().ok().and_then(|id| host.worlds.get(&id));
    world.ok_or_else(|| failure(StatusCode::NOT_FOUND, "this server hosts no such world"))
}

pub async fn import(
    State(host): State<Arc<Host>>,
    Extension(desk): Extension<Arc<Desk>>,
    Path(world): Path<String>,
    request: Request,
) -> Result<Json<Imported>, Failure> {
    let world = world_of(&host, &world)?;
    let read = move |body: Bytes| {
        let file = TextFile::decode("design.toml", &body);
        let read = file.and_then(|file| DesignFile::read_or_decode(file, world.catalogue()));
        Ok(read.map_or_else(Imported::Problem, |file| Imported::Design(file.design)))
    };
    desk.work(request, read).await.map(Json)
}

pub async fn export(
    State(host): State<Arc<Host>>,
    Extension(desk): Extension<Arc<Desk>>,
    Path(world): Path<String>,
    request: Request,
) -> Result<Json<Exported>, Failure> {
    let world = world_of(&host, &world)?;
    let write = move |body: Bytes| {
        let design = json::<Design>(&body)?.checked().map_err(unfit)?;
        Ok(Exported { toml: write_design(&design, world.catalogue()) })
    };
    desk.work(request, write).await.map(Json)
}

pub async fn open(
    State(host): State<Arc<Host>>,
    Extension(desk): Extension<Arc<Desk>>,
    request: Request,
) -> Result<(StatusCode, Json<RoomMade>), Failure> {
    let read = |body: Bytes| {
        let SharedDesign { key, world, level, code } = json(&body)?;
        Ok((NewRoom { world, level: Some(level), key }, read_code(&code).map_err(unfit)?))
    };
    let (room, design) = desk.work(request, read).await?;
    answer(host.create_room_for(room, Some(design)).await)
}
