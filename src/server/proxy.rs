//! Who a request is from, when proxies pass it on.

use std::{
    net::{IpAddr, SocketAddr},
    str::FromStr,
    sync::Once,
};

use axum::http::HeaderMap;
use ipnet::IpNet;
use tracing::warn;

const FORWARDED_FOR: &str = "x-forwarded-for";

/// One address, or a range of them.
#[derive(Clone, Copy, Debug)]
pub struct Network(IpNet);

impl FromStr for Network {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let one = |_| text.parse().map(|ip: IpAddr| ip.to_canonical().into());
        let network = text.parse().or_else(one).map(Self);
        network.map_err(|_| "give an IP address or a range, as in 127.0.0.1 or 10.0.0.0/8")
    }
}

pub struct Proxies {
    trusted: Vec<Network>,
    /// Each way to set a proxy up wrongly is told of once.
    untrusted: Once,
    silent: Once,
    socketless: Once,
}

impl Proxies {
    pub fn new(trusted: Vec<Network>) -> Self {
        Self { trusted, untrusted: Once::new(), silent: Once::new(), socketless: Once::new() }
    }

    pub fn trusts(&self, ip: IpAddr) -> bool {
        self.trusted.iter().any(|Network(network)| network.contains(&ip))
    }

    /// Each proxy adds to the end of the header, and a client can put anything at its start. So
    /// it is read backwards, for as long as a trusted proxy wrote it.
    pub fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        self.advise(peer, headers);
        let lines = headers.get_all(FORWARDED_FOR).into_iter();
        let hops = lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b','));
        let mut earlier = hops.rev().map_while(address_of);
        let mut client = peer;
        while let Some(hop) = self.trusts(client).then(|| earlier.next()).flatten() {
            client = hop;
        }
        client
    }

    fn advise(&self, peer: IpAddr, headers: &HeaderMap) {
        let is_half_a_socket =
            headers.contains_key("sec-websocket-key") && !headers.contains_key("upgrade");
        if is_half_a_socket && (self.trusts(peer) || peer.is_loopback()) {
            self.socketless.call_once(|| {
                warn!("the proxy at {peer} must pass `Upgrade` and `Connection` on, or nobody can join");
            });
        }
        match (self.trusts(peer), headers.contains_key(FORWARDED_FOR)) {
            (false, true) if peer.is_loopback() => self.untrusted.call_once(|| {
                warn!(
                    "a proxy seems to be at {peer}, and its clients have no limits of their own; \
                     it needs --trust-proxy {peer}, as well as a --public-url"
                );
            }),
            // A browser's request, which is unlikely to be the host's own look at `/healthz`.
            (true, false) if headers.contains_key("origin") => self.silent.call_once(|| {
                warn!("the proxy at {peer} sent no X-Forwarded-For, so its clients count as one");
            }),
            _ => {}
        }
    }
}

/// Whether any proxy, trusted or not, says that it passed the request on.
pub fn is_forwarded(headers: &HeaderMap) -> bool {
    headers
        .keys()
        .map(|name| name.as_str())
        .any(|name| name.contains("forwarded") || name.ends_with("-ip") || name == "via")
}

/// Some proxies add the port.
fn address_of(hop: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(hop).ok()?.trim();
    let with_port = || text.parse::<SocketAddr>().ok().map(|address| address.ip());
    let ip = text.trim_matches(['[', ']']).parse().ok().or_else(with_port);
    ip.map(|ip| ip.to_canonical())
}

#[cfg(test)]
mod tests {
    use axum::http::HeaderValue;

    use super::*;

    #[test]
    fn the_client_is_the_last_hop_that_is_no_trusted_proxy() {
        let proxies =
            Proxies::new(["127.0.0.1", "10.0.0.0/8"].map(|it| it.parse().unwrap()).into());
        for (peer, lines, client) in [
            ("192.0.2.9", &["198.51.100.1"][..], "192.0.2.9"),
            ("127.0.0.2", &["198.51.100.1"], "127.0.0.2"),
            ("127.0.0.1", &[], "127.0.0.1"),
            ("127.0.0.1", &["198.51.100.1"], "198.51.100.1"),
            ("127.0.0.1", &["127.0.0.1, 192.0.2.7, 198.51.100.1"], "198.51.100.1"),
            ("127.0.0.1", &["192.0.2.7,198.51.100.1", "10.1.2.3"], "198.51.100.1"),
            ("127.0.0.1", &["gärbage, 198.51.100.1:4711"], "198.51.100.1"),
            ("127.0.0.1", &["[2001:db8::1]:4711"], "2001:db8::1"),
            ("127.0.0.1", &["[2001:db8::1], ::ffff:10.0.0.1"], "2001:db8::1"),
            ("127.0.0.1", &["192.0.2.7, unknown, 10.1.2.3"], "10.1.2.3"),
            ("10.0.0.1", &[""], "10.0.0.1"),
        ] {
            let mut headers = HeaderMap::new();
            for line in lines {
                headers.append(FORWARDED_FOR, HeaderValue::from_bytes(line.as_bytes()).unwrap());
            }
            let found = proxies.client(peer.parse().unwrap(), &headers);
            assert_eq!(found.to_string(), client, "{lines:?} from {peer}");
        }
    }
}
