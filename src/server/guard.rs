//! Keeps pages of other sites from using a visitor's browser to drive the server.

use axum::http::{HeaderMap, header};

pub const FOREIGN_PAGE: &str = "a page from another site may not use this server";

/// A request with no `Origin` is not from another site's page.
pub fn is_same_origin(headers: &HeaderMap) -> bool {
    let Some(origin) = headers.get(header::ORIGIN) else { return true };
    let site = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
    site.zip(headers.get(header::HOST))
        .is_some_and(|((_, site), host)| site.as_bytes().eq_ignore_ascii_case(host.as_bytes()))
}
