//! The lobby's JSON.

use std::{sync::Arc, time::Duration};

use axum::{
    Json,
    extract::{FromRequest, Path, Request, State},
    http::StatusCode,
};
use tokio::time::timeout;
use tracing::error;

use super::guard;
use crate::{
    host::{Host, NewRoomError},
    protocol::{ApiError, Lobby, LobbyWorld, NewRoom, RecentRoot, RoomMade},
    room::showcase_link,
};

const BODY_TIME: Duration = Duration::from_secs(10);

type Failure = (StatusCode, Json<ApiError>);

fn failure(status: StatusCode, error: impl ToString) -> Failure {
    (status, Json(ApiError { error: error.to_string() }))
}

pub async fn lobby(State(host): State<Arc<Host>>) -> Json<Lobby> {
    let worlds = host.worlds.all().map(|world| LobbyWorld {
        id: world.id().clone(),
        name: world.name().into(),
        root: world.root(),
        sandbox: showcase_link(&world),
    });
    Json(Lobby { worlds: worlds.collect(), base: host.base.clone(), rooms: Vec::new() })
}

pub async fn recent_roots(
    State(host): State<Arc<Host>>,
    Path(world): Path<String>,
) -> Result<Json<Vec<RecentRoot>>, Failure> {
    let roots = world.parse().ok().and_then(|id| host.worlds.recent_roots(&id));
    let unknown = || failure(StatusCode::NOT_FOUND, "this server hosts no such world");
    roots.map(Json).ok_or_else(unknown)
}

pub async fn create_room(
    State(host): State<Arc<Host>>,
    request: Request,
) -> Result<(StatusCode, Json<RoomMade>), Failure> {
    if !guard::is_same_origin(request.headers()) {
        return Err(failure(StatusCode::FORBIDDEN, guard::FOREIGN_PAGE));
    }
    let Json(wanted) = timeout(BODY_TIME, Json::<NewRoom>::from_request(request, &()))
        .await
        .map_err(|_| failure(StatusCode::REQUEST_TIMEOUT, "the body did not come in time"))?
        .map_err(|rejection| failure(rejection.status(), rejection.body_text()))?;
    match host.create_room(wanted).await {
        Ok(made) => Ok((StatusCode::CREATED, Json(made))),
        Err(cause @ NewRoomError::Key(_)) => Err(failure(StatusCode::UNPROCESSABLE_ENTITY, cause)),
        Err(cause @ (NewRoomError::World(_) | NewRoomError::Level(_))) => {
            Err(failure(StatusCode::NOT_FOUND, cause))
        }
        Err(cause @ NewRoomError::Storage(_)) => {
            error!("{cause}");
            Err(failure(StatusCode::SERVICE_UNAVAILABLE, cause))
        }
    }
}
