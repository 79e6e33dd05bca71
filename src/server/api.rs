//! The lobby's JSON.

use std::{sync::Arc, time::Duration};

use axum::{
    Json,
    extract::{FromRequest, Path, Request, State},
    http::StatusCode,
};
use serde::de::DeserializeOwned;
use tokio::time::timeout;
use tracing::error;

use crate::{
    host::{Host, NewRoomError},
    protocol::{ApiError, CloseCode, Lobby, LobbyWorld, NewFork, NewRoom, RecentRoots, RoomMade},
    room::showcase_link,
    world::World,
};

pub const BODY_TIME: Duration = Duration::from_secs(10);

pub type Failure = (StatusCode, Json<ApiError>);

pub fn failure(status: StatusCode, error: impl ToString) -> Failure {
    (status, Json(ApiError { error: error.to_string() }))
}

/// A small body of JSON, which fails in the form that the API's failures have.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Body<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, _: &S) -> Result<Self, Failure> {
        let Json(body) = timeout(BODY_TIME, Json::from_request(request, &()))
            .await
            .map_err(|_| too_slow())?
            .map_err(|rejection| failure(rejection.status(), rejection.body_text()))?;
        Ok(Self(body))
    }
}

pub fn too_slow() -> Failure {
    failure(StatusCode::REQUEST_TIMEOUT, "the body did not come in time")
}

pub async fn lobby(State(host): State<Arc<Host>>) -> Json<Lobby> {
    let rooms = host.listed_rooms().await;
    let worlds = host.worlds.all().map(|world| LobbyWorld {
        id: world.id().clone(),
        name: world.name().into(),
        root: world.root(),
        sandbox: showcase_link(&world),
    });
    Json(Lobby { worlds: worlds.collect(), base: host.base.clone(), rooms })
}

pub async fn recent_roots(
    State(host): State<Arc<Host>>,
    Path(world): Path<String>,
) -> Result<Json<RecentRoots>, Failure> {
    let roots = host.worlds.recent_roots(world_of(&host, &world)?.id()).unwrap_or_default();
    Ok(Json(RecentRoots { roots }))
}

pub fn world_of(host: &Host, id: &str) -> Result<Arc<World>, Failure> {
    let world = id.parse().ok().and_then(|id| host.worlds.get(&id));
    world.ok_or_else(|| failure(StatusCode::NOT_FOUND, "this server hosts no such world"))
}

pub async fn create_room(
    State(host): State<Arc<Host>>,
    Body(request): Body<NewRoom>,
) -> Result<(StatusCode, Json<RoomMade>), Failure> {
    answer(host.create_room(request).await)
}

pub async fn fork_room(
    State(host): State<Arc<Host>>,
    Body(request): Body<NewFork>,
) -> Result<(StatusCode, Json<RoomMade>), Failure> {
    answer(host.fork_room(request).await)
}

pub fn answer(
    made: Result<RoomMade, NewRoomError>,
) -> Result<(StatusCode, Json<RoomMade>), Failure> {
    made.map(|made| (StatusCode::CREATED, Json(made))).map_err(no_room)
}

pub fn no_room(cause: NewRoomError) -> Failure {
    let status = match &cause {
        NewRoomError::Key(_) | NewRoomError::Large(_) => StatusCode::UNPROCESSABLE_ENTITY,
        NewRoomError::World(_) | NewRoomError::Level(_) => StatusCode::NOT_FOUND,
        NewRoomError::Source(farewell) => match farewell.code {
            CloseCode::Token | CloseCode::Removed => StatusCode::FORBIDDEN,
            CloseCode::NoRoom => StatusCode::NOT_FOUND,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        },
        NewRoomError::Full(_) => StatusCode::SERVICE_UNAVAILABLE,
        NewRoomError::Checkpoint(_) | NewRoomError::Storage(_) => {
            error!("{cause}");
            StatusCode::SERVICE_UNAVAILABLE
        }
    };
    failure(status, cause)
}
