//! Where a page is told to get objects from, besides this server's store.

use std::{str::FromStr, sync::Arc};

use axum::{
    Extension,
    extract::Path,
    http::{StatusCode, Uri, header},
    response::IntoResponse,
};
use tokio::{sync::OnceCell, task::spawn_blocking};

use super::{pack::Pack, routes::IMMUTABLE};
use crate::content::Published;

/// The address of a store on a static server. It holds nothing that HTML or a policy would obey.
#[derive(Clone, Debug, PartialEq)]
pub struct ContentUrl {
    origin: String,
    /// Ends in a slash.
    path: String,
}

impl FromStr for ContentUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const WHOLE: &str = "give the store's whole address, as in https://cdn.example.com/store/";
        let is_plain = |text: &str, others: &str| {
            text.chars().all(|letter| letter.is_ascii_alphanumeric() || others.contains(letter))
        };
        let uri: Uri = text.parse().map_err(|_| WHOLE)?;
        let scheme = uri.scheme_str().filter(|it| ["http", "https"].contains(it)).ok_or(WHOLE)?;
        let host = uri.host().filter(|host| !host.is_empty()).ok_or(WHOLE)?;
        let site = uri.port_u16().map_or(host.into(), |port| format!("{host}:{port}"));
        if text.contains(['?', '#']) {
            Err("objects' paths are added to this address, so it can't have a `?` or a `#`")
        } else if !is_plain(host, "-.") || uri.authority().is_none_or(|it| *it != *site) {
            Err("give a host name or an IPv4 address, perhaps with a port, and no user or password")
        } else if !is_plain(uri.path(), "/-._~%+=@:,") {
            Err("write the path's unusual characters with %, as a browser would")
        } else {
            let path = format!("{}/", uri.path().trim_end_matches('/'));
            Ok(Self { origin: format!("{scheme}://{site}"), path })
        }
    }
}

pub struct Sources {
    mirror: Option<ContentUrl>,
    published: Published,
    /// Made for the first page, so that a server that no browser visits never pays for it.
    pack: OnceCell<Option<Pack>>,
}

impl Sources {
    pub fn new(mirror: Option<ContentUrl>, published: Published) -> Self {
        Self { mirror, published, pack: OnceCell::new() }
    }

    /// The part of a page's policy that says where it may fetch from.
    pub fn policy(&self) -> String {
        let mirror = self.mirror.as_ref().map(|url| format!(" {}", url.origin));
        format!("; connect-src 'self'{}", mirror.unwrap_or_default())
    }

    /// For a page's head. Whoever names a mirror wants the load there, so then there is no pack.
    pub async fn tag(&self) -> String {
        let meta = |name, value| format!(r#"<meta name="runeloom-{name}" content="{value}" />"#);
        match &self.mirror {
            Some(ContentUrl { origin, path }) => meta("content-url", format!("{origin}{path}")),
            None => (self.pack().await.filter(|pack| pack.helps(&self.published)))
                .map(|pack| meta("pack", pack.offer()))
                .unwrap_or_default(),
        }
    }

    async fn pack(&self) -> Option<&Pack> {
        let make = async || spawn_blocking(Pack::of_built_in_world).await.ok().flatten();
        self.pack.get_or_init(make).await.as_ref()
    }
}

pub async fn pack(
    Extension(sources): Extension<Arc<Sources>>,
    Path(hash): Path<String>,
) -> impl IntoResponse {
    // A type of its own, which no browser runs and which is worth compressing.
    let kind = "application/x-runeloom-pack";
    let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, IMMUTABLE)];
    let pack = sources.pack().await.filter(|pack| hash.parse().ok() == Some(pack.hash));
    pack.map(|pack| (headers, pack.bytes.clone())).ok_or((StatusCode::NOT_FOUND, "no such pack\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_content_url_is_a_plain_folder_on_the_web() {
        for (text, origin, path) in [
            ("https://cdn.example.com", "https://cdn.example.com", "/"),
            ("http://127.0.0.1:8080/a%20b/store", "http://127.0.0.1:8080", "/a%20b/store/"),
        ] {
            assert_eq!(text.parse(), Ok(ContentUrl { origin: origin.into(), path: path.into() }));
        }
        for (text, cause) in [
            ("cdn.example.com/store", "whole address"),
            ("ftp://example.com/", "whole address"),
            ("https://example.com/?key=1", "`?`"),
            ("https://me:secret@example.com/", "password"),
            ("https://example.com:99999/", "port"),
            ("https://example.com;x/", "host name"),
            ("http://[::1]/", "IPv4"),
            ("https://example.com/a&b", "with %"),
        ] {
            let said = text.parse::<ContentUrl>().unwrap_err();
            assert!(said.contains(cause), "{text}: {said}");
        }
    }
}
