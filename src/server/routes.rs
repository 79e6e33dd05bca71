//! Every route but `/ws`.

use std::sync::Arc;

use axum::{
    Extension, Router,
    extract::{DefaultBodyLimit, State},
    http::{HeaderName, HeaderValue, StatusCode, header},
    middleware::from_fn_with_state,
    response::IntoResponse,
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
    accounts, api, content, designs, gallery, levels, pages,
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

pub fn all(host: Arc<Host>, mirror: Option<ContentUrl>, provider: Option<Provider>) -> Router {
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
        .route("/metrics", get(metrics))
        .fallback((StatusCode::NOT_FOUND, "there is nothing at this address\n"))
        .layer((
            CompressionLayer::new().compress_when(compressible),
            <(_, _, _, _)>::from(defaults),
            DefaultBodyLimit::max(MAX_BODY),
            Extension(sources),
            Extension(designs::Desk::new()),
        ))
        .with_state(host)
}

async fn metrics(State(host): State<Arc<Host>>) -> impl IntoResponse {
    let format = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, format)], host.metrics.render())
}
