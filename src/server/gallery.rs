//! The gallery's routes. All are POSTs, since a key travels only in a body.

use std::{sync::Arc, time::Duration};

use axum::{
    Extension, Json, Router,
    extract::{Path, Request, State},
    http::StatusCode,
    middleware::from_fn_with_state,
    routing::post,
};
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::timeout,
};
use tracing::error;

use super::{
    api::{self, Body, Failure, failure},
    desk::{Desk, json},
    quota::{self, Quota},
};
use crate::{
    gallery::Refusal,
    host::{GalleryError, Host},
    protocol::{
        GalleryId, GalleryLevel, GalleryPage, GalleryRoom, GallerySearch, GalleryVisitor, RoomMade,
    },
};

/// From one address, whether they succeed or not.
const PROOFS_PER_HOUR: usize = 600;
/// Each has the share of the provers that one room has.
const PROOFS_AT_ONCE: usize = 4;
const WAIT_FOR_A_TURN: Duration = Duration::from_secs(30);

struct Turns(Semaphore);

impl Turns {
    /// It is taken before the body is read, so that those who wait hold nothing.
    async fn take(&self) -> Result<SemaphorePermit<'_>, Failure> {
        let turn = timeout(WAIT_FOR_A_TURN, self.0.acquire()).await.ok().and_then(Result::ok);
        turn.ok_or_else(|| {
            failure(StatusCode::SERVICE_UNAVAILABLE, "the prover is busy; try again")
        })
    }
}

/// All but the one that makes a room.
pub fn routes() -> Router<Arc<Host>> {
    let quota = Quota::of(PROOFS_PER_HOUR, "entries in the gallery");
    Router::new()
        .route("/api/gallery/levels", post(publish))
        .route("/api/gallery/levels/{id}/edit", post(publish))
        .route("/api/gallery/levels/{id}/scores", post(submit))
        .route_layer(from_fn_with_state(quota, quota::charge_every_try))
        .route("/api/gallery/search", post(search))
        .route("/api/gallery/levels/{id}/view", post(view))
        .route("/api/gallery/levels/{id}/withdraw", post(withdraw))
        .layer(Extension(Arc::new(Turns(Semaphore::new(PROOFS_AT_ONCE)))))
}

fn refused(cause: GalleryError) -> Failure {
    let status = match cause {
        GalleryError::Room(cause) => return api::no_room(cause),
        GalleryError::Key(_) | GalleryError::Unfit(_) => StatusCode::UNPROCESSABLE_ENTITY,
        GalleryError::World(_) | GalleryError::Refused(Refusal::NoLevel(_)) => {
            StatusCode::NOT_FOUND
        }
        GalleryError::Refused(Refusal::NotYours) => StatusCode::FORBIDDEN,
        GalleryError::Refused(Refusal::Full(..) | Refusal::Twin { .. }) => StatusCode::CONFLICT,
        GalleryError::Refused(Refusal::Store(_)) => {
            error!("{cause}");
            StatusCode::SERVICE_UNAVAILABLE
        }
    };
    failure(status, cause)
}

fn number(Path(id): Path<String>) -> Result<GalleryId, Failure> {
    id.parse().map_err(|_| failure(StatusCode::NOT_FOUND, "the gallery's levels go by number"))
}

async fn search(
    State(host): State<Arc<Host>>,
    Body(request): Body<GallerySearch>,
) -> Result<Json<GalleryPage>, Failure> {
    host.search_gallery(request).await.map(Json).map_err(refused)
}

async fn view(
    State(host): State<Arc<Host>>,
    id: Path<String>,
    Body(GalleryVisitor { key }): Body<GalleryVisitor>,
) -> Result<Json<GalleryLevel>, Failure> {
    host.view_level(number(id)?, &key).await.map(Json).map_err(refused)
}

async fn withdraw(
    State(host): State<Arc<Host>>,
    id: Path<String>,
    Body(GalleryVisitor { key }): Body<GalleryVisitor>,
) -> Result<Json<()>, Failure> {
    host.withdraw_level(number(id)?, &key).await.map(Json).map_err(refused)
}

async fn publish(
    State(host): State<Arc<Host>>,
    (Extension(desk), Extension(turns)): (Extension<Arc<Desk>>, Extension<Arc<Turns>>),
    id: Option<Path<String>>,
    request: Request,
) -> Result<(StatusCode, Json<GalleryLevel>), Failure> {
    let (id, _turn) = (id.map(number).transpose()?, turns.take().await?);
    let publication = desk.work(request, |body| json(&body)).await?;
    let level = host.publish_level(id, publication).await.map_err(refused)?;
    Ok((if id.is_some() { StatusCode::OK } else { StatusCode::CREATED }, Json(level)))
}

async fn submit(
    State(host): State<Arc<Host>>,
    (Extension(desk), Extension(turns)): (Extension<Arc<Desk>>, Extension<Arc<Turns>>),
    id: Path<String>,
    request: Request,
) -> Result<Json<GalleryLevel>, Failure> {
    let (id, _turn) = (number(id)?, turns.take().await?);
    let submission = desk.work(request, |body| json(&body)).await?;
    host.submit_design(id, submission).await.map(Json).map_err(refused)
}

pub async fn open(
    State(host): State<Arc<Host>>,
    id: Path<String>,
    Body(request): Body<GalleryRoom>,
) -> Result<(StatusCode, Json<RoomMade>), Failure> {
    let made = host.open_level(number(id)?, request).await.map_err(refused)?;
    Ok((StatusCode::CREATED, Json(made)))
}
