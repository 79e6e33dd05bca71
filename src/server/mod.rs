//! HTTP and WebSockets in front of a [`Host`].

mod accounts;
mod address;
mod api;
mod content;
mod designs;
mod desk;
mod dispatch;
mod door;
mod gallery;
mod guard;
mod impatient;
mod levels;
mod meter;
mod monitor;
mod pack;
mod pages;
mod provider;
mod proxy;
mod public_url;
mod quota;
mod reader;
mod refusal;
mod routes;
mod socket;
mod sources;
#[cfg(test)]
mod tests;
mod tls;
mod upgrade;
mod wire;

use std::{
    io::ErrorKind,
    net::{IpAddr, SocketAddr},
    pin::pin,
    sync::Arc,
    time::Duration,
};

pub use address::{local_address, shared_link};
use axum::Router;
pub use door::files_for;
use door::{Door, Pass, Source};
use guard::Guard;
pub use guard::HostName;
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use impatient::Impatient;
use meter::Buffered;
use monitor::Audience;
pub use provider::{Issuer, Provider};
pub use proxy::Network;
use proxy::Proxies;
pub use public_url::PublicUrl;
pub use sources::ContentUrl;
pub use tls::Tls;
use tokio::{
    net::{TcpListener, TcpStream},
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
    door: Arc<Door>,
    guard: Guard,
    proxies: Proxies,
    tls: Option<Tls>,
    /// The path of the lobby as players see it, with a slash at each end.
    prefix: Arc<str>,
    metrics_for: Audience,
    routes: TowerToHyperService<Router>,
    buffered: Buffered,
}

/// A connection's place among the server's, which it keeps when it becomes a WebSocket.
struct Admission {
    front: Arc<Front>,
    peer: IpAddr,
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
    pub public: Option<PublicUrl>,
    pub proxies: Vec<Network>,
    pub tls: Option<Tls>,
    /// Serves `/metrics` to whoever can reach it.
    pub monitor: Option<TcpListener>,
}

/// Serves until `shutdown`, and then saves every room and closes every connection. HTTP runs on
/// `web`: with threads of its own, a rush of requests is never in the queue ahead of a tick.
pub async fn serve(
    listener: TcpListener,
    host: Arc<Host>,
    web: Handle,
    Options { mirror, allowed, provider, public, proxies, tls, monitor }: Options,
    shutdown: impl Future<Output = ()>,
) {
    let prefix: Arc<str> = public.as_ref().map_or("/", PublicUrl::prefix).into();
    // What a proxy on this machine passes on can't be told from what is asked here.
    let may_be_proxied = public.is_some() || !proxies.is_empty();
    let front = Arc::new(Front {
        door: Door::new(&host.limits),
        guard: Guard::new(allowed, public.as_ref()),
        proxies: Proxies::new(proxies),
        tls,
        metrics_for: match listener.local_addr() {
            Ok(bound) if monitor.is_none() && !may_be_proxied => Audience::ThisMachine(bound.ip()),
            _ => Audience::Nobody,
        },
        routes: TowerToHyperService::new(routes::all(
            host.clone(),
            mirror,
            provider,
            prefix.clone(),
        )),
        prefix,
        buffered: Buffered::default(),
        host,
    });
    let monitoring = monitor.map(|listener| web.spawn(monitor::serve(listener, front.clone())));
    let (stop, stopping) = watch::channel(false);
    tokio::select! {
        () = admit(listener, &front, &web, stopping) => {}
        () = shutdown => {}
    }
    stop.send_replace(true);
    front.host.stop().await;
    let _ = timeout(GRACE, stop.closed()).await;
    monitoring.inspect(|task| task.abort());
}

async fn accept(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    loop {
        match listener.accept().await {
            Ok(accepted) => return accepted,
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
            Err(error) => {
                warn!("can't accept a connection: {error}");
                sleep(ACCEPT_RETRY).await;
            }
        }
    }
}

async fn admit(
    listener: TcpListener,
    front: &Arc<Front>,
    web: &Handle,
    stopping: watch::Receiver<bool>,
) {
    loop {
        let (stream, from) = accept(&listener).await;
        let peer = from.ip().to_canonical();
        // A proxy's clients are counted when their requests say who they are.
        let source = Source::of(peer, &front.host.limits).filter(|_| !front.proxies.trusts(peer));
        let pass = front.door.enter(source);
        if pass.as_ref().is_none_or(|pass| pass.refusal.is_some()) {
            front.host.metrics.refused_connections.inc();
        }
        let Some(pass) = pass else { continue };
        // It fails only for a connection that is already gone.
        let _ = stream.set_nodelay(true);
        let stopping = stopping.clone();
        let admission = Arc::new(Admission { front: front.clone(), peer, pass, stopping });
        match &front.tls {
            Some(tls) => web.spawn(converse_in_private(tls.clone(), stream, admission)),
            None => web.spawn(converse(stream, admission)),
        };
    }
}

async fn converse_in_private(tls: Tls, stream: TcpStream, admission: Arc<Admission>) {
    let usual = admission.front.host.limits.handshake;
    let patience = admission.pass.refusal.map_or(usual, |_| usual.min(REFUSAL_TIME));
    let opened = tokio::select! {
        opened = timeout(patience, tls.open(stream)) => opened,
        () = admission.stopping() => return,
    };
    match opened.unwrap_or_else(|late| Err(late.into())) {
        Ok(stream) => converse(stream, admission).await,
        Err(error) => debug!(client = %admission.peer, "a TLS handshake failed: {error}"),
    }
}

fn http(patience: Duration) -> http1::Builder {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(patience).max_header_size(MAX_HEADER_BYTES);
    http
}

async fn converse<S: Stream>(stream: S, admission: Arc<Admission>) {
    let (limits, is_refused) = (&admission.front.host.limits, admission.pass.refusal.is_some());
    let service = service_fn(|request| dispatch::answer::<S>(request, &admission));
    let stream = TokioIo::new(Impatient::new(stream, 2 * limits.heartbeat));
    let mut connection =
        pin!(http(limits.handshake).serve_connection(stream, service).with_upgrades());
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
