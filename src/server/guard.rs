//! Keeps pages of other sites from using a visitor's browser to drive the server.
//!
//! Such a page names its own site in `Origin`. If it points its own name at this machine instead,
//! that name is in `Host`.

use std::{
    net::{Ipv4Addr, Ipv6Addr},
    str::FromStr,
};

use axum::http::{HeaderMap, HeaderName, Method, Request, StatusCode, header};

use super::{PublicUrl, refusal::Refusal};
use crate::machine;

const MAX_NAME: usize = 253;

/// A name in the DNS, in lower case and with no dot at its end.
#[derive(Clone, Debug, PartialEq)]
pub struct HostName(String);

impl FromStr for HostName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = text.strip_suffix('.').unwrap_or(text);
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        let is_label = |label: &str| !label.is_empty() && label.bytes().all(is_plain);
        if name.len() <= MAX_NAME && name.split('.').all(is_label) {
            Ok(Self(name.to_ascii_lowercase()))
        } else {
            Err("give a bare name in ASCII, as in games.example.com, with no scheme, port or `*`")
        }
    }
}

#[derive(PartialEq)]
enum Place {
    V4(Ipv4Addr),
    V6(Ipv6Addr),
    Name(HostName),
}

/// What a `Host` holds, and an `Origin` after its scheme.
#[derive(PartialEq)]
struct Site {
    place: Place,
    port: Option<u16>,
}

impl Site {
    fn parse(text: &str) -> Option<Self> {
        let (place, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
            Some((_, port)) if port.starts_with('+') => return None,
            Some((place, port)) => (place, Some(port.parse().ok()?)),
            None => (text, None),
        };
        let place = match place.strip_prefix('[') {
            Some(rest) => Place::V6(rest.strip_suffix(']')?.parse().ok()?),
            None => place.parse().map(Place::V4).or(place.parse().map(Place::Name)).ok()?,
        };
        Some(Self { place, port })
    }

    /// The scheme can't be compared, since a proxy may have taken TLS off.
    fn is_at(&self, origin: &str) -> bool {
        let (usual, rest) = match origin.to_ascii_lowercase().split_once("://") {
            Some(("http", rest)) => (80, Self::parse(rest)),
            Some(("https", rest)) => (443, Self::parse(rest)),
            _ => return false,
        };
        rest.is_some_and(|it| {
            it.place == self.place && it.port.unwrap_or(usual) == self.port.unwrap_or(usual)
        })
    }
}

pub struct Guard {
    names: Vec<HostName>,
    /// Pages from here are ours, whatever a proxy has made of `Host`.
    public_origin: Option<String>,
}

impl Guard {
    /// Allows these names besides the machine's own.
    pub fn new(allowed: Vec<HostName>, public: Option<&PublicUrl>) -> Self {
        Self::on(&machine::name().unwrap_or_default(), allowed, public)
    }

    fn on(machine: &str, mut names: Vec<HostName>, public: Option<&PublicUrl>) -> Self {
        let short = machine.split('.').next().unwrap_or_default();
        let own = ["localhost", machine, short, &format!("{short}.local")];
        names.extend(own.iter().filter_map(|name| name.parse().ok()));
        names.extend(public.and_then(|url| url.host().parse().ok()));
        Self { names, public_origin: public.map(PublicUrl::origin) }
    }

    pub fn check<B>(&self, request: &Request<B>) -> Result<(), Refusal> {
        let malformed = |reason| Refusal::new(StatusCode::BAD_REQUEST, reason);
        let forbidden = |reason: &str| Refusal::new(StatusCode::FORBIDDEN, reason);
        let (headers, target) = (request.headers(), request.uri());
        let site = only(headers, header::HOST).and_then(Site::parse).ok_or_else(|| {
            malformed("a request needs one `Host`, with a name or an IP address and perhaps a port")
        })?;
        if target.authority().is_some_and(|it| Site::parse(it.as_str()).as_ref() != Some(&site)) {
            return Err(malformed("the request's target and its `Host` name different sites"));
        }
        if let Place::Name(name @ HostName(text)) = &site.place
            && !self.names.contains(name)
        {
            return Err(forbidden(&format!(
                "this server does not answer to the name {text}; if it is yours, start it with \
                 --allow-host {text}"
            )));
        }
        // A cache behind `--content-url` passes on the page's `Origin` when it fetches an object.
        let reads_object = [Method::GET, Method::HEAD].contains(request.method())
            && target.path().starts_with("/content/objects/");
        let is_ours = |origin| site.is_at(origin) || self.public_origin.as_deref() == Some(origin);
        if headers.contains_key(header::ORIGIN)
            && !reads_object
            && !only(headers, header::ORIGIN).is_some_and(is_ours)
        {
            return Err(forbidden(
                "a page from another site may not use this server: `Origin` must match `Host`. \
                 Behind a proxy, start the server with --public-url",
            ));
        }
        Ok(())
    }
}

/// The header's text, if it is there exactly once.
fn only(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    let mut lines = headers.get_all(name).into_iter();
    lines.next().filter(|_| lines.next().is_none())?.to_str().ok()
}

#[cfg(test)]
mod tests;
