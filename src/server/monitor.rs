//! `/metrics`: who may read it, and the listener that a host can give it.

use std::{convert::Infallible, net::IpAddr, sync::Arc, time::Duration};

use axum::{
    http::{HeaderMap, Request, StatusCode, header},
    response::{IntoResponse, Response},
};
use futures_util::future;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::{net::TcpListener, sync::Semaphore, time::timeout};

use super::{Front, accept, http, proxy, refusal::Refusal, routes::EVERY_ANSWER};
use crate::host::Host;

const MAX_CONNECTIONS: usize = 16;
/// A connection to the listener is good for one request, and for this long.
const PATIENCE: Duration = Duration::from_secs(10);

/// Who may read `/metrics` where players connect.
pub enum Audience {
    Nobody,
    /// With the address that is bound, which is where this machine's own requests to it come from.
    ThisMachine(IpAddr),
}

impl Audience {
    pub fn check(&self, peer: IpAddr, headers: &HeaderMap) -> Result<(), Refusal> {
        match *self {
            Self::ThisMachine(bound)
                if (peer.is_loopback() || peer == bound) && !proxy::is_forwarded(headers) =>
            {
                Ok(())
            }
            _ => Err(Refusal::new(
                StatusCode::FORBIDDEN,
                "metrics are not public; --metrics-bind gives them an address of their own",
            )),
        }
    }
}

pub fn metrics(host: &Host) -> Response {
    let format = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    (EVERY_ANSWER, [(header::CONTENT_TYPE, format)], host.metrics.render()).into_response()
}

pub async fn serve(listener: TcpListener, front: Arc<Front>) {
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(place) = places.clone().acquire_owned().await {
        let (stream, front) = (TokioIo::new(accept(&listener).await.0), front.clone());
        let service = service_fn(move |asked| future::ok::<_, Infallible>(answer(&front, &asked)));
        let connection = http(PATIENCE).keep_alive(false).serve_connection(stream, service);
        tokio::spawn(async move { drop((timeout(PATIENCE, connection).await, place)) });
    }
}

fn answer<B>(front: &Front, request: &Request<B>) -> Response {
    match (front.guard.check(request), request.uri().path()) {
        (Err(refusal), path) => refusal.at(path),
        (_, "/metrics") => metrics(&front.host),
        (_, "/healthz") => (EVERY_ANSWER, "ok\n").into_response(),
        (_, path) => {
            Refusal::new(StatusCode::NOT_FOUND, "only /metrics and /healthz are here").at(path)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_a_public_bind_only_this_machine_reads_the_metrics() {
        for (bound, peer, may) in [
            ("0.0.0.0", "127.0.0.1", true),
            ("::", "::1", true),
            ("192.0.2.1", "192.0.2.1", true),
            ("192.0.2.1", "192.0.2.2", false),
            ("0.0.0.0", "192.168.1.20", false),
            ("::", "2001:db8::1", false),
        ] {
            let audience = Audience::ThisMachine(bound.parse().unwrap());
            let checked = audience.check(peer.parse().unwrap(), &HeaderMap::new());
            assert_eq!(checked.is_ok(), may, "{peer} at {bound}");
        }
    }
}
