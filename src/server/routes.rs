//! Every route but `/ws` and `/metrics`.

use std::sync::Arc;

use axum::{
    Extension, Router,
    extract::DefaultBodyLimit,
    http::{HeaderName, HeaderValue, StatusCode, Uri, header},
    middleware::from_fn_with_state,
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use tower_http::{
    compression::{
        CompressionLayer, Predicate,
        predicate::{NotForContentType, SizeAbove},
    },
    set_header::SetResponseHeaderLayer,
};

use super::{
    accounts, api, content, designs,
    desk::Desk,
    gallery, levels, pages,
    provider::Provider,
    quota::{self, Quota},
    sources::{self, ContentUrl, Sources},
};
use crate::host::Host;

/// For anything whose address changes with its bytes.
pub const IMMUTABLE: &str = "public, max-age=31536000, immutable";
pub const OPAQUE: &str = "application/octet-stream";
/// What an answer has unless it says otherwise.
pub const EVERY_ANSWER: [(HeaderName, &str); 4] = [
    (header::CACHE_CONTROL, "no-store"),
    // Opened in a tab, it runs nothing and has no origin.
    (header::CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'; sandbox"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // Under `no-referrer`, some browsers send our own pages' `Origin` as `null`.
    (header::REFERRER_POLICY, "same-origin"),
];
const MAX_BODY: usize = 16 << 10;

/// `prefix` is the path of the lobby as players see it.
pub fn all(
    host: Arc<Host>,
    mirror: Option<ContentUrl>,
    provider: Option<Provider>,
    prefix: Arc<str>,
) -> Router {
    let sources = Arc::new(Sources::new(mirror, host.worlds.published().clone()));
    let defaults = EVERY_ANSWER.map(|(name, value)| {
        SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value))
    });
    let quota = from_fn_with_state(Quota::new(host.limits.rooms_per_hour), quota::charge);
    let compressible = SizeAbove::new(512)
        .and(NotForContentType::IMAGES)
        .and(NotForContentType::const_new(OPAQUE));
    Router::new()
        .route("/api/rooms", post(api::create_room))
        .route("/api/forks", post(api::fork_room))
        .route("/api/designs/open", post(designs::open))
        .route("/api/gallery/levels/{id}/rooms", post(gallery::open))
        // It holds for the routes above it, which are those that make rooms.
        .route_layer(quota)
        .route("/", get(pages::private))
        .route("/play", get(pages::private))
        .route("/gallery", get(pages::private))
        .route("/design", get(pages::private))
        .route("/sign-in", get(pages::private))
        .route("/watch", get(pages::embeddable))
        .route("/static/{*path}", get(pages::static_file))
        .route("/api/lobby", get(api::lobby))
        .route("/api/roots/{world}", get(api::recent_roots))
        .route("/api/designs/import/{world}", post(designs::import))
        .route("/api/designs/export/{world}", post(designs::export))
        .route("/api/levels/import/{world}", post(levels::import))
        .route("/api/levels/export/{world}", post(levels::export))
        .route("/content/roots/{world}", get(content::root))
        .route("/content/objects/{fan}/{rest}", content::objects())
        .route("/content/packs/{hash}", get(sources::pack))
        .merge(accounts::routes(provider))
        .merge(gallery::routes())
        .route("/healthz", get("ok\n"))
        .fallback(async move |asked: Uri| nothing_at(asked.path(), &prefix))
        .layer((
            CompressionLayer::new().compress_when(compressible),
            <(_, _, _, _)>::from(defaults),
            DefaultBodyLimit::max(MAX_BODY),
            Extension(sources),
            Extension(Desk::new()),
        ))
        .with_state(host)
}

/// Pages find everything relative to the lobby, so its address must end in a slash.
fn nothing_at(path: &str, prefix: &str) -> Response {
    if prefix.strip_suffix('/') == Some(path) {
        return Redirect::temporary(prefix).into_response();
    }
    (StatusCode::NOT_FOUND, "there is nothing at this address\n").into_response()
}
