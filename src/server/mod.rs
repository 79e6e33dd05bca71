//! HTTP and WebSockets in front of a [`Host`].

mod accounts;
mod address;
mod allowance;
mod api;
mod content;
mod designs;
mod door;
mod gallery;
mod guard;
mod impatient;
mod levels;
mod meter;
mod pack;
mod pages;
mod provider;
mod quota;
mod reader;
mod refusal;
mod routes;
mod socket;
mod sources;
#[cfg(test)]
mod tests;
mod upgrade;
mod wire;

use std::{convert::Infallible, io::ErrorKind, pin::pin, sync::Arc, time::Duration};

pub use address::{local_link, shared_link};
use axum::{
    Router,
    http::{Request, StatusCode, header},
    response::{IntoResponse, Response},
};
use door::{Door, Pass, Source};
use futures_util::future::{self, Either};
use guard::Guard;
pub use guard::HostName;
use hyper::{
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use impatient::Impatient;
use meter::Buffered;
pub use provider::{Issuer, Provider};
use refusal::Refusal;
pub use sources::ContentUrl;
use tokio::{
    net::TcpListener,
    runtime::Handle,
    sync::watch,
    time::{sleep, timeout},
};
use tracing::{debug, warn};
use wire::Stream;

use crate::host::Host;

const MAX_HEADER_BYTES: usize = 32 << 10;
/// How long a stopping server waits for clients to take their close frames.
const GRACE: Duration = Duration::from_secs(1);
const ACCEPT_RETRY: Duration = Duration::from_millis(500);
/// How long a connection that is past a limit has to ask for something and be told why not.
const REFUSAL_TIME: Duration = Duration::from_secs(5);

/// What all connections share.
struct Front {
    host: Arc<Host>,
    guard: Guard,
    routes: TowerToHyperService<Router>,
    buffered: Buffered,
}

/// A connection's place among the server's, which it keeps when it becomes a WebSocket.
struct Admission {
    front: Arc<Front>,
    pass: Pass,
    /// The server has stopped once none of these is left.
    stopping: watch::Receiver<bool>,
}

impl Admission {
    async fn stopping(&self) {
        let _ = self.stopping.clone().wait_for(|stopping| *stopping).await;
    }
}

#[derive(Default)]
pub struct Options {
    pub mirror: Option<ContentUrl>,
    pub allowed: Vec<HostName>,
    pub provider: Option<Provider>,
}

/// Serves until `shutdown`, and then saves every room and closes every connection. HTTP runs on
/// `web`: with threads of its own, a rush of requests is never in the queue ahead of a tick.
pub async fn serve(
    listener: TcpListener,
    host: Arc<Host>,
    web: Handle,
    Options { mirror, allowed, provider }: Options,
    shutdown: impl Future<Output = ()>,
) {
    let front = Arc::new(Front {
        guard: Guard::new(allowed),
        routes: TowerToHyperService::new(routes::all(host.clone(), mirror, provider)),
        buffered: Buffered::default(),
        host,
    });
    let (stop, stopping) = watch::channel(false);
    tokio::select! {
        () = accept(listener, &front, &web, stopping) => {}
        () = shutdown => {}
    }
    stop.send_replace(true);
    front.host.stop().await;
    let _ = timeout(GRACE, stop.closed()).await;
}

async fn accept(
    listener: TcpListener,
    front: &Arc<Front>,
    web: &Handle,
    stopping: watch::Receiver<bool>,
) {
    let limits = &front.host.limits;
    let door = Door::new(limits);
    loop {
        match listener.accept().await {
            Ok((stream, from)) => {
                let pass = door.enter(Source::of(from.ip(), limits));
                if pass.as_ref().is_none_or(|pass| pass.refusal.is_some()) {
                    front.host.metrics.refused_connections.inc();
                }
                let Some(pass) = pass else { continue };
                // It fails only for a connection that is already gone.
                let _ = stream.set_nodelay(true);
                let admission =
                    Admission { front: front.clone(), pass, stopping: stopping.clone() };
                web.spawn(converse(stream, Arc::new(admission)));
            }
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
            Err(error) => {
                warn!("can't accept a connection: {error}");
                sleep(ACCEPT_RETRY).await;
            }
        }
    }
}

async fn converse<S: Stream>(stream: S, admission: Arc<Admission>) {
    let (limits, is_refused) = (&admission.front.host.limits, admission.pass.refusal.is_some());
    let service = service_fn(|request| answer::<S>(request, &admission));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(limits.handshake)
        .max_header_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(Impatient::new(stream, 2 * limits.heartbeat)), service)
        .with_upgrades();
    let mut connection = pin!(connection);
    let result = tokio::select! {
        result = &mut connection => result,
        () = admission.stopping() => {
            connection.as_mut().graceful_shutdown();
            connection.await
        }
        () = sleep(REFUSAL_TIME), if is_refused => return,
    };
    if let Err(error) = result {
        debug!("an HTTP connection ended: {error}");
    }
}

fn answer<S: Stream>(
    mut request: Request<Incoming>,
    admission: &Arc<Admission>,
) -> impl Future<Output = Result<Response, Infallible>> + use<S> {
    let (Admission { front, pass, .. }, path) = (&**admission, request.uri().path());
    let at_once = |response| Either::Left(future::ok(response));
    if let Err(refusal) = front.guard.check(&request) {
        return at_once(refusal.at(path));
    }
    if path == "/ws" {
        return at_once(upgrade::respond::<S>(request, admission.clone()));
    }
    // A full server is still healthy, and that is when its figures matter most.
    if let Some(reason) = pass.refusal.filter(|_| !["/healthz", "/metrics"].contains(&path)) {
        let refusal = Refusal::new(StatusCode::SERVICE_UNAVAILABLE, reason);
        let closing = [(header::CONNECTION, "close")];
        return at_once((closing, refusal.retry_after(REFUSAL_TIME).at(path)).into_response());
    }
    if let Some(source) = pass.source {
        request.extensions_mut().insert(source);
    }
    Either::Right(front.routes.call(request))
}
