//! The addresses under which a listener can be reached.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

/// For a client on this machine.
pub fn local_address(bound: SocketAddr) -> SocketAddr {
    let ip = match bound.ip() {
        IpAddr::V4(ip) if ip.is_unspecified() => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(ip) if ip.is_unspecified() => Ipv6Addr::LOCALHOST.into(),
        ip => ip,
    };
    SocketAddr::new(ip, bound.port())
}

/// For other machines, if any can reach it. It reads the list of interfaces, and sends nothing.
pub fn shared_link(bound: SocketAddr) -> Option<String> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let up = interfaces.iter().filter(|interface| interface.is_oper_up());
    choose(bound, up.map(|interface| (&*interface.name, interface.ip())))
}

fn choose<'a>(
    bound: SocketAddr,
    interfaces: impl Iterator<Item = (&'a str, IpAddr)>,
) -> Option<String> {
    if !bound.ip().is_unspecified() {
        return (!bound.ip().is_loopback()).then(|| link(bound.ip(), bound));
    }
    let is_usable = |ip: IpAddr| match ip {
        IpAddr::V4(ip) => !ip.is_loopback() && !ip.is_link_local(),
        IpAddr::V6(ip) => bound.is_ipv6() && !ip.is_loopback() && !ip.is_unicast_link_local(),
    };
    // Friends are likelier to be on a private network than behind a container's bridge or a tunnel.
    let unlikeliness = |(name, ip): &(&str, IpAddr)| {
        let prefixes = ["docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg"];
        let is_virtual = prefixes.iter().any(|prefix| name.to_lowercase().starts_with(prefix));
        (is_virtual, ip.is_ipv6(), !matches!(ip, IpAddr::V4(ip) if ip.is_private()))
    };
    let best = interfaces.filter(|(_, ip)| is_usable(*ip)).min_by_key(unlikeliness);
    best.map(|(_, ip)| link(ip, bound))
}

fn link(ip: IpAddr, bound: SocketAddr) -> String {
    format!("http://{}/", SocketAddr::new(ip, bound.port()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(bound: &str, interfaces: &[(&str, &str)]) -> Option<String> {
        let interfaces = interfaces.iter().map(|(name, ip)| (*name, ip.parse().unwrap()));
        choose(bound.parse().unwrap(), interfaces)
    }

    #[test]
    fn friends_get_the_address_of_the_real_network() {
        let all = [
            ("lo", "127.0.0.1"),
            ("docker0", "172.17.0.1"),
            ("wlan0", "2001:db8::1"),
            ("wlan0", "192.168.1.20"),
        ];
        assert_eq!(check("0.0.0.0:7878", &all).unwrap(), "http://192.168.1.20:7878/");
        assert_eq!(check("[::]:7878", &all[..3]).unwrap(), "http://[2001:db8::1]:7878/");
        assert_eq!(check("10.0.0.5:80", &all).unwrap(), "http://10.0.0.5:80/");
        assert_eq!(check("127.0.0.1:7878", &all), None);
        assert_eq!(check("0.0.0.0:7878", &all[..1]), None);
    }

    #[test]
    fn the_host_gets_loopback_when_every_interface_is_bound() {
        assert_eq!(local_address("0.0.0.0:1".parse().unwrap()).to_string(), "127.0.0.1:1");
        assert_eq!(local_address("[::]:1".parse().unwrap()).to_string(), "[::1]:1");
    }
}
