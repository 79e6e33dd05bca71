//! Sends a request on to the socket, the metrics or the routes, unless it is refused.

use std::{convert::Infallible, sync::Arc};

use axum::{
    http::{Request, StatusCode, header},
    response::{IntoResponse, Response},
};
use futures_util::future::{self, Either};
use hyper::{body::Incoming, service::Service};
use tracing::debug;

use super::{
    Admission, REFUSAL_TIME,
    door::{CROWDED, Source},
    monitor, public_url,
    refusal::Refusal,
    upgrade,
    wire::Stream,
};

/// `S` is the stream that the request came over.
pub fn answer<S: Stream>(
    mut request: Request<Incoming>,
    admission: &Arc<Admission>,
) -> impl Future<Output = Result<Response, Infallible>> + use<S> {
    let Admission { front, peer, pass, .. } = &**admission;
    public_url::strip(&front.prefix, request.uri_mut());
    let (client, path) = (front.proxies.client(*peer, request.headers()), request.uri().path());
    // Not the query, which holds a sign-in's code.
    debug!(%client, "{} {path}", request.method());
    let source = Source::of(client, &front.host.limits);
    let at_once = |response| Either::Left(future::ok(response));
    if let Err(refusal) = front.guard.check(&request) {
        return at_once(refusal.at(path));
    }
    // A full server is still healthy, and that is when its figures matter most.
    match (path, pass.refusal) {
        ("/ws", _) => at_once(open_socket::<S>(request, admission, source)),
        ("/metrics", _) => at_once(match front.metrics_for.check(*peer, request.headers()) {
            Ok(()) => monitor::metrics(&front.host),
            Err(refusal) => refusal.at(path),
        }),
        (_, Some(reason)) if path != "/healthz" => at_once(busy(reason, path)),
        _ => {
            if let Some(source) = source {
                request.extensions_mut().insert(source);
            }
            Either::Right(front.routes.call(request))
        }
    }
}

fn open_socket<S: Stream>(
    request: Request<Incoming>,
    admission: &Arc<Admission>,
    source: Option<Source>,
) -> Response {
    let front = &admission.front;
    if !front.proxies.trusts(admission.peer) {
        return upgrade::respond::<S>(request, admission.clone(), None);
    }
    let pass = front.door.enter_by_proxy(source);
    if pass.as_ref().is_none_or(|pass| pass.refusal.is_some()) {
        front.host.metrics.refused_connections.inc();
    }
    match pass {
        Some(pass) => upgrade::respond::<S>(request, admission.clone(), Some(pass)),
        None => busy(CROWDED, request.uri().path()),
    }
}

fn busy(reason: &str, path: &str) -> Response {
    let refusal = Refusal::new(StatusCode::SERVICE_UNAVAILABLE, reason).retry_after(REFUSAL_TIME);
    ([(header::CONNECTION, "close")], refusal.at(path)).into_response()
}
