use super::*;
use crate::fuzz;

fn status(target: &str, hosts: &[&str], origins: &[&str]) -> u16 {
    let public = "https://loom.example:8443/loom/".parse().unwrap();
    let allowed = vec!["Games.example.".parse().unwrap()];
    let guard = Guard::on("Fern.home.example", allowed, Some(&public));
    let hosts = hosts.iter().map(|host| (header::HOST, host));
    let lines = hosts.chain(origins.iter().map(|origin| (header::ORIGIN, origin)));
    let request = lines.fold(Request::get(target), |to, (name, value)| to.header(name, *value));
    guard.check(&request.body(()).unwrap()).map_or_else(|no| no.status.as_u16(), |()| 200)
}

#[test]
fn a_host_is_an_address_or_a_name_of_ours() {
    for (expected, hosts) in [
        (200, "127.0.0.1 10.1.2.3:80 [::1] [2001:DB8::1]:7878 localhost LOCALHOST.:1"),
        (200, "fern fern.local:7878 fern.home.example games.example GAMES.example.:443"),
        (403, "other.test localhost.other.test 127.0.0.1.other.test a.games.example 0x7f.1 local"),
        (400, "::1 [::1 [::1]x [fern] [::1%eth0] localhost: localhost:+1 localhost:65536 :80 ."),
        (400, "localhost.. me@localhost localhost/ localhost,other.test localhost:1:2"),
    ] {
        for host in hosts.split(' ') {
            assert_eq!(status("/", &[host], &[]), expected, "{host}");
        }
    }
    for hosts in [&[][..], &[""], &["localhost", "localhost"]] {
        assert_eq!(status("/", hosts, &[]), 400, "{hosts:?}");
    }
}

#[test]
fn an_origin_is_the_host_with_its_port() {
    for (expected, host, origins) in [
        (200, "localhost:7878", "http://localhost:7878 HTTPS://LocalHost.:7878"),
        (200, "games.example", "http://games.example https://games.example:443"),
        (200, "games.example:443", "https://games.example"),
        (200, "[::1]:1", "http://[0:0::1]:1"),
        (200, "loom.example", "https://loom.example:8443"),
        (200, "127.0.0.1:7878", "https://loom.example:8443"),
        (403, "127.0.0.1:7878", "http://loom.example:8443 https://loom.example"),
        (403, "games.example", "http://games.example:443 https://games.example:8443"),
        (403, "localhost:7878", "null http://localhost http://localhost:7879 localhost:7878"),
        (403, "localhost:7878", "http://127.0.0.1:7878 http://fern:7878 file://localhost:7878"),
        (403, "localhost:7878", "http://localhost:7878/ http://localhost:7878@other.test "),
    ] {
        for origin in origins.split(' ') {
            assert_eq!(status("/ws", &[host], &[origin]), expected, "{origin} at {host}");
        }
    }
    assert_eq!(status("/ws", &["fern"], &["http://fern", "http://fern"]), 403);
}

#[test]
fn a_whole_address_as_the_target_must_agree_with_the_host() {
    assert_eq!(status("http://Fern:1/ws", &["fern:1"], &[]), 200);
    assert_eq!(status("http://other.test/ws", &["fern"], &[]), 400);
    assert_eq!(status("http://fern/ws", &["other.test"], &[]), 400);
    assert_eq!(status("http://fern/ws", &[], &[]), 400);
}

#[test]
fn any_bytes_are_a_site_or_not() {
    fuzz::check(&["[::1]:80", "fern.local.:1", "10.0.0.1"], 2_000, |bytes| {
        let text = String::from_utf8_lossy(bytes);
        Site::parse(&text).is_some_and(|site| site.is_at(&format!("http://{text}")))
    });
}
