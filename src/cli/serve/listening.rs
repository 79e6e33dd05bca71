//! The addresses to listen on, and what to do when one can't be had.

use std::{
    io::{self, ErrorKind},
    net::{IpAddr, Ipv4Addr, SocketAddr},
};

use tokio::net::{TcpListener, TcpSocket};

use crate::cli::{Failure, Result};

const DEFAULT_PORT: u16 = 7878;
/// How many connections may wait to be accepted, as when a whole audience comes back at once.
const BACKLOG: u32 = 4096;
/// Below this, most systems keep ports for root.
const FIRST_FREE_PORT: u16 = 1024;

pub fn parse_address(text: &str) -> std::result::Result<SocketAddr, String> {
    let numeric = text.replacen("localhost", "127.0.0.1", 1);
    let port_only =
        || Some((Ipv4Addr::LOCALHOST, text.trim_start_matches(':').parse().ok()?).into());
    let ip_only = || Some((numeric.parse::<IpAddr>().ok()?, DEFAULT_PORT).into());
    let address = numeric.parse().ok().or_else(ip_only).or_else(port_only);
    address.ok_or_else(|| "give an IP address, a port, or both, as in 127.0.0.1:7878".into())
}

/// `flag` is the one that names the address.
pub fn listen(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    let bind = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // Lets a restarted server have its port back. On Windows it would let it steal a live one.
        socket.set_reuseaddr(!cfg!(windows))?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    bind().map_err(|error| Failure::new(advice(address, flag, &error)))
}

fn advice(address: SocketAddr, flag: &str, error: &io::Error) -> String {
    let (ip, port) = (address.ip(), address.port());
    match error.kind() {
        ErrorKind::AddrInUse => format!(
            "{address} is taken; stop what is using it (`lsof -i :{port}` names it), or choose \
             another port, as in `{flag} {}`",
            SocketAddr::new(ip, port.checked_add(1).unwrap_or(DEFAULT_PORT))
        ),
        ErrorKind::PermissionDenied if port < FIRST_FREE_PORT => format!(
            "this user may not listen on port {port}; choose one from {FIRST_FREE_PORT} up with \
             {flag}, or give the server the capability CAP_NET_BIND_SERVICE"
        ),
        ErrorKind::AddrNotAvailable => format!(
            "this machine has no address {ip}; `{flag} 0.0.0.0:{port}` listens on all that it has"
        ),
        _ => format!("can't listen on {address}: {error}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_leave_out_its_port_or_its_ip() {
        for (text, meant) in [
            ("0.0.0.0:80", "0.0.0.0:80"),
            ("localhost:0", "127.0.0.1:0"),
            ("9000", "127.0.0.1:9000"),
            (":9000", "127.0.0.1:9000"),
            ("::1", "[::1]:7878"),
        ] {
            assert_eq!(parse_address(text), Ok(meant.parse().unwrap()));
        }
        assert!(parse_address("example:80").is_err() && parse_address("70000").is_err());
    }

    #[test]
    fn an_address_that_cannot_be_had_gets_advice() {
        for (address, kind, wanted) in [
            ("[::]:7878", ErrorKind::AddrInUse, "`--bind [::]:7879`"),
            ("0.0.0.0:443", ErrorKind::PermissionDenied, "CAP_NET_BIND_SERVICE"),
            ("192.0.2.1:80", ErrorKind::AddrNotAvailable, "`--bind 0.0.0.0:80`"),
        ] {
            let said = advice(address.parse().unwrap(), "--bind", &kind.into());
            assert!(said.contains(wanted), "{said}");
        }
    }
}
