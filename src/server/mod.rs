//! HTTP and WebSockets in front of a [`Host`].

mod address;
mod api;
mod content;
mod guard;
mod pack;
mod pages;
mod routes;
mod socket;
mod sources;
mod upgrade;
mod wire;

use std::{convert::Infallible, io::ErrorKind, pin::pin, sync::Arc, time::Duration};

pub use address::{local_link, shared_link};
use axum::{Router, http::Request};
use futures_util::future::{self, Either};
use hyper::{
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
pub use sources::ContentUrl;
use tokio::{
    net::TcpListener,
    sync::{OwnedSemaphorePermit, Semaphore, watch},
    time::{sleep, timeout},
};
use tracing::{debug, warn};
use wire::Stream;

use crate::host::Host;

const MAX_CONNECTIONS: u32 = 50_000;
/// How long a connection may take over a request's headers, or be idle between requests.
const HEADER_TIME: Duration = Duration::from_secs(30);
const MAX_HEADER_BYTES: usize = 32 << 10;
/// How long a stopping server waits for clients to take their close frames.
const GRACE: Duration = Duration::from_secs(1);
const ACCEPT_RETRY: Duration = Duration::from_millis(500);

/// A connection's place among the server's, which it keeps when it becomes a WebSocket.
#[derive(Clone)]
struct Admission {
    _permit: Arc<OwnedSemaphorePermit>,
    stopping: watch::Receiver<bool>,
}

impl Admission {
    async fn stopping(&self) {
        let _ = self.stopping.clone().wait_for(|stopping| *stopping).await;
    }
}

/// Serves until `shutdown`, and then saves every room and closes every connection.
pub async fn serve(
    listener: TcpListener,
    host: Arc<Host>,
    mirror: Option<ContentUrl>,
    shutdown: impl Future<Output = ()>,
) {
    let routes = routes::all(host.clone(), mirror);
    let permits = Arc::new(Semaphore::new(MAX_CONNECTIONS as usize));
    let (stop, stopping) = watch::channel(false);
    tokio::select! {
        () = accept(listener, routes, &host, &permits, stopping) => {}
        () = shutdown => {}
    }
    stop.send_replace(true);
    host.stop().await;
    let _ = timeout(GRACE, permits.acquire_many(MAX_CONNECTIONS)).await;
}

async fn accept(
    listener: TcpListener,
    routes: Router,
    host: &Arc<Host>,
    permits: &Arc<Semaphore>,
    stopping: watch::Receiver<bool>,
) {
    while let Ok(permit) = permits.clone().acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => {
                // It fails only for a connection that is already gone.
                let _ = stream.set_nodelay(true);
                let admission = Admission { _permit: Arc::new(permit), stopping: stopping.clone() };
                tokio::spawn(converse(stream, routes.clone(), host.clone(), admission));
            }
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
            Err(error) => {
                warn!("can't accept a connection: {error}");
                sleep(ACCEPT_RETRY).await;
            }
        }
    }
}

async fn converse<S: Stream>(stream: S, routes: Router, host: Arc<Host>, admission: Admission) {
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(|request: Request<Incoming>| {
        if request.uri().path() == "/ws" {
            let response = upgrade::respond::<S>(request, host.clone(), admission.clone());
            Either::Left(future::ok::<_, Infallible>(response))
        } else {
            Either::Right(routes.call(request))
        }
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIME)
        .max_header_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    let mut connection = pin!(connection);
    let result = tokio::select! {
        result = &mut connection => result,
        () = admission.stopping() => {
            connection.as_mut().graceful_shutdown();
            connection.await
        }
    };
    if let Err(error) = result {
        debug!("an HTTP connection ended: {error}");
    }
}
