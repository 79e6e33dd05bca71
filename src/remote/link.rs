//! Links, as a browser's address bar shows them.

use std::{fmt, str::FromStr};

use tokio_tungstenite::tungstenite::http::Uri;

use super::Error;
use crate::{
    identity::Secret,
    model::RoomId,
    protocol::{Hello, VERSION},
};

/// Where a server's lobby is.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    pub is_secure: bool,
    /// An IPv6 address has no brackets.
    pub host: String,
    pub port: u16,
    /// The host, port and path as the link had them, ending in `/`.
    place: String,
}

impl Origin {
    pub fn socket_url(&self) -> String {
        format!("{}://{}ws", if self.is_secure { "wss" } else { "ws" }, self.place)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}", if self.is_secure { "https" } else { "http" }, self.place)
    }
}

/// The way into one room.
#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    pub room: RoomId,
    pub token: Secret,
}

impl Pass {
    /// From someone new, who only watches whatever the token allows.
    pub fn spectator(&self) -> Hello {
        Hello { spectate: true, ..self.hello(Secret::random(), "") }
    }

    pub fn hello(&self, key: Secret, name: &str) -> Hello {
        Hello {
            version: VERSION,
            key,
            name: name.into(),
            room: self.room.clone(),
            token: self.token.clone(),
            spectate: false,
            resume: Vec::new(),
            page: "terminal".parse().ok(),
            seen: None,
        }
    }
}

/// A link to a room, or with no pass, to a lobby.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    pub origin: Origin,
    pub pass: Option<Pass>,
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(link: &str) -> Result<Self, Error> {
        let (page, fragment) = link.trim().split_once('#').unwrap_or((link.trim(), ""));
        let shapeless = || Error::Link("it must start with `http://` or `https://`, and a host");
        let uri: Uri = page.parse().map_err(|_| shapeless())?;
        let is_secure = match uri.scheme_str() {
            Some("http") => false,
            Some("https") => true,
            _ => return Err(shapeless()),
        };
        let authority = uri.authority().filter(|it| !it.host().is_empty()).ok_or_else(shapeless)?;
        if authority.as_str().contains('@') {
            return Err(Error::Link("a name and password before the host are not supported"));
        }
        let port = match authority.port_u16() {
            Some(port) => port,
            None if authority.as_str() != authority.host() => {
                return Err(Error::Link("its port is not a number up to 65535"));
            }
            None if is_secure => 443,
            None => 80,
        };
        let (folder, door) = uri.path().rsplit_once('/').unwrap_or_default();
        let (folder, pass) = match (door, fragment) {
            ("play" | "watch", _) => (folder, Some(pass_in(fragment)?)),
            (_, "") => (uri.path().trim_end_matches('/'), None),
            _ => return Err(Error::Link("it must have `/watch` or `/play` before its `#`")),
        };
        let host = authority.host().trim_matches(['[', ']']).to_owned();
        let origin = Origin { is_secure, host, port, place: format!("{authority}{folder}/") };
        Ok(Self { origin, pass })
    }
}

fn pass_in(fragment: &str) -> Result<Pass, Error> {
    let parts = fragment.split_once('.').filter(|(_, token)| !token.is_empty());
    let pass = parts.and_then(|(room, token)| Some((room.parse().ok()?, token.into())));
    let (room, token) =
        pass.ok_or(Error::Link("it must end in `#ROOM.TOKEN`; is it cut short?"))?;
    Ok(Pass { room, token })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_names_its_server_under_any_path() {
        let cases = [
            ("http://fen:7878/watch#r.t", "ws://fen:7878/ws", "fen", 7878, true),
            (" HTTPS://fen/a/b/play?x#r.t\n", "wss://fen/a/b/ws", "fen", 443, true),
            ("http://[::1]", "ws://[::1]/ws", "::1", 80, false),
            ("http://fen/games", "ws://fen/games/ws", "fen", 80, false),
        ];
        for (link, socket, host, port, has_pass) in cases {
            let Address { origin, pass } = link.parse().unwrap();
            assert_eq!((&*origin.socket_url(), &*origin.host, origin.port), (socket, host, port));
            let expected = Pass { room: "r".parse().unwrap(), token: "t".into() };
            assert_eq!(pass, has_pass.then_some(expected));
        }
    }

    #[test]
    fn what_is_no_link_is_refused_with_its_fault() {
        let cases = [
            ("", "http://"),
            ("fen:7878/watch#r.t", "http://"),
            ("ftp://fen/watch#r.t", "http://"),
            ("http://me:pw@fen/watch#r.t", "password"),
            ("http://fen:99999/watch#r.t", "port"),
            ("http://fen/watch", "cut short"),
            ("http://fen/watch#r.", "cut short"),
            ("http://fen/#r.t", "`/watch`"),
        ];
        for (link, fault) in cases {
            let error = link.parse::<Address>().unwrap_err().to_string();
            assert!(error.contains(fault), "{link}: {error}");
        }
    }
}
