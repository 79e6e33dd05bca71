//! The lobby's address as players see it, which may be a proxy's, and have a path.

use std::{fmt, str::FromStr};

use axum::http::Uri;
use openidconnect::url::Url;

/// Under one of these, a path with the prefix could not be told from one without it.
const OWN_FOLDERS: [&str; 3] = ["/api/", "/content/", "/static/"];

/// Written as a browser would write it, and ending in a slash.
#[derive(Clone, Debug)]
pub struct PublicUrl(Url);

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let mut url =
            url.ok_or("give the lobby's whole address, as in https://games.example.com/loom/")?;
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        if url.query().or(url.fragment()).is_some() {
            Err("links are made by adding to this address, so it can't have a `?` or a `#`")
        } else if !url.username().is_empty() || url.password().is_some() {
            Err("every player is sent this address, so it can't have a user or a password")
        } else if url.path().contains("//") {
            Err("its path has two slashes in a row")
        } else if OWN_FOLDERS.iter().any(|own| url.path().starts_with(own)) {
            Err(
                "its path can't start with /api/, /content/ or /static/, which are the server's own",
            )
        } else {
            Ok(Self(url))
        }
    }
}

impl PublicUrl {
    pub fn is_secure(&self) -> bool {
        self.0.scheme() == "https"
    }

    /// An IPv6 address has no brackets.
    pub fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default().trim_matches(['[', ']'])
    }

    pub(super) fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    pub(super) fn prefix(&self) -> &str {
        self.0.path()
    }
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Takes `prefix` off, if it is there: some proxies pass it on, and some don't.
pub(super) fn strip(prefix: &str, target: &mut Uri) {
    let whole = target.path_and_query().map_or("", |it| it.as_str());
    if prefix.len() > 1 && whole.starts_with(prefix) {
        let mut parts = target.clone().into_parts();
        parts.path_and_query = whole[prefix.len() - 1..].parse().ok();
        if let Ok(stripped) = Uri::from_parts(parts) {
            *target = stripped;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_url_is_a_folder_on_the_web() {
        for (text, meant) in [
            ("https://Games.example.com:443", "https://games.example.com/"),
            ("http://[::1]:8080/a b/loom", "http://[::1]:8080/a%20b/loom/"),
            ("https://bücher.example/play//", "https://xn--bcher-kva.example/play/"),
        ] {
            assert_eq!(text.parse::<PublicUrl>().unwrap().to_string(), meant);
        }
        for (text, cause) in [
            ("games.example.com", "whole address"),
            ("localhost:8080", "whole address"),
            ("https://example.com/?a", "`?`"),
            ("https://example.com/play#room", "`#`"),
            ("https://me@example.com/", "user"),
            ("https://example.com//loom", "two slashes"),
            ("https://example.com/api", "server's own"),
        ] {
            let said = text.parse::<PublicUrl>().unwrap_err();
            assert!(said.contains(cause), "{text}: {said}");
        }
    }

    #[test]
    fn a_prefix_is_taken_off_once_and_only_whole() {
        for (prefix, asked, left) in [
            ("/loom/", "/loom/", "/"),
            ("/loom/", "/loom/loom/sign-in?code=1", "/loom/sign-in?code=1"),
            ("/loom/", "http://example.com/loom/ws", "http://example.com/ws"),
            ("/loom/", "/looms/ws", "/looms/ws"),
            ("/play/", "/play", "/play"),
            ("/play/", "/play/play", "/play"),
            ("/", "/ws", "/ws"),
        ] {
            let mut target = asked.parse().unwrap();
            strip(prefix, &mut target);
            assert_eq!(target, left);
        }
    }
}
