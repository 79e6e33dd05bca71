//! The published part of the content store, laid out as on disk.

use std::{io, sync::Arc};

use axum::{
    extract::{Path, State},
    http::{StatusCode, header},
    response::IntoResponse,
};
use tracing::error;

use super::routes::{IMMUTABLE, OPAQUE};
use crate::{content::Hash, host::Host};

type Failure = (StatusCode, &'static str);

pub async fn root(
    State(host): State<Arc<Host>>,
    Path(world): Path<String>,
) -> Result<String, Failure> {
    let root = world.parse().ok().and_then(|id| host.worlds.get(&id)).map(|world| world.root());
    root.map(|root| format!("{root}\n")).ok_or((StatusCode::NOT_FOUND, "no such world\n"))
}

pub async fn object(
    State(host): State<Arc<Host>>,
    Path((fan, rest)): Path<(String, String)>,
) -> Result<impl IntoResponse, Failure> {
    const MISSING: Failure = (StatusCode::NOT_FOUND, "no such object\n");
    let published = host.worlds.published().clone();
    let hash = format!("{fan}{rest}").parse::<Hash>().ok();
    let hash = hash.filter(|hash| fan.len() == 2 && published.contains(*hash)).ok_or(MISSING)?;
    let read = tokio::task::spawn_blocking(move || published.get(hash)).await;
    let bytes = read.map_err(io::Error::other).flatten().map_err(|cause| {
        error!("object {hash} can't be read: {cause}");
        (StatusCode::INTERNAL_SERVER_ERROR, "the object can't be read\n")
    })?;
    let bytes = bytes.ok_or(MISSING)?;
    // Never its true type: a browser runs neither of these. Only text is worth compressing.
    let is_text = !bytes.iter().take(512).any(|byte| *byte == 0);
    let kind = if is_text { "text/plain; charset=utf-8" } else { OPAQUE };
    Ok(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, IMMUTABLE)], bytes))
}
