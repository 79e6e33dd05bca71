//! Designs as files and codes. Pages have them read and written here, so that there is one parser.

use std::sync::Arc;

use axum::{
    Extension, Json,
    body::Bytes,
    extract::{Path, Request, State},
    http::StatusCode,
};

use super::{
    api::{Failure, answer, world_of},
    desk::{Desk, json, unfit},
};
use crate::{
    format::{DesignFile, TextFile, read_code, write_design},
    host::Host,
    model::Design,
    protocol::{Exported, Imported, NewRoom, RoomMade, SharedDesign},
};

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
