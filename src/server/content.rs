//! The published part of the content store, laid out as on disk.

mod gzip;
mod stream;

use std::{io, ops::Range, sync::Arc};

use axum::{
    Extension,
    extract::{Path, State},
    http::{HeaderMap, HeaderName, StatusCode, header},
    response::{IntoResponse, Response},
    routing::{MethodRouter, get},
};
use gzip::Gzipped;
pub use gzip::gzip;
use stream::Opened;
use tracing::error;

use super::routes::{IMMUTABLE, OPAQUE};
use crate::{
    content::{Hash, Published},
    host::Host,
};

type Failure = (StatusCode, &'static str);

const MISSING: Failure = (StatusCode::NOT_FOUND, "no such object\n");

pub async fn root(
    State(host): State<Arc<Host>>,
    Path(world): Path<String>,
) -> Result<String, Failure> {
    let root = world.parse().ok().and_then(|id| host.worlds.get(&id)).map(|world| world.root());
    root.map(|root| format!("{root}\n")).ok_or((StatusCode::NOT_FOUND, "no such world\n"))
}

pub fn objects() -> MethodRouter<Arc<Host>> {
    get(object).layer(Extension(Arc::new(Gzipped::default())))
}

async fn object(
    State(host): State<Arc<Host>>,
    Extension(gzipped): Extension<Arc<Gzipped>>,
    Path((fan, rest)): Path<(String, String)>,
    asked: HeaderMap,
) -> Result<Response, Failure> {
    let published = host.worlds.published();
    let hash = format!("{fan}{rest}").parse::<Hash>().ok();
    let hash = hash.filter(|hash| fan.len() == 2 && published.contains(*hash)).ok_or(MISSING)?;
    respond(published, gzipped, hash, &asked).await.map_err(|cause| {
        error!("object {hash} can't be read: {cause}");
        (StatusCode::INTERNAL_SERVER_ERROR, "the object can't be read\n")
    })
}

async fn respond(
    published: &Published,
    gzipped: Arc<Gzipped>,
    hash: Hash,
    asked: &HeaderMap,
) -> io::Result<Response> {
    let always = [
        // Never its true type: a browser runs nothing of this one, and the router leaves it alone.
        (header::CONTENT_TYPE, OPAQUE),
        (header::CACHE_CONTROL, IMMUTABLE),
        (header::VARY, "accept-encoding"),
        (header::ACCEPT_RANGES, "bytes"),
    ];
    let tag = format!("\"{hash}\"");
    let is_this = |it: &&str| *it == "*" || it.trim_start_matches("W/") == tag;
    if let Some(held) = items(asked, header::IF_NONE_MATCH).find(is_this) {
        let tag = if held == "*" { &tag } else { held };
        return Ok((StatusCode::NOT_MODIFIED, always, [(header::ETAG, tag)]).into_response());
    }
    let range = asked.get(header::RANGE).and_then(|it| it.to_str().ok());
    let range = range.filter(|_| asked.get(header::IF_RANGE).is_none_or(|it| *it == tag));
    if range.is_none()
        && takes_gzip(asked)
        && let Some(bytes) = gzipped.get(published, hash).await?
    {
        let headers = [(header::CONTENT_ENCODING, "gzip"), (header::ETAG, &format!("W/{tag}"))];
        return Ok((always, headers, bytes).into_response());
    }

    let Some(object) = Opened::new(published, hash).await? else {
        return Ok(MISSING.into_response());
    };
    let size = object.size;
    let (status, part, content_range) = match range.map_or(Part::All, |it| part(it, size)) {
        Part::All => (StatusCode::OK, 0..size, None),
        Part::Only(part) => {
            let said = format!("bytes {}-{}/{size}", part.start, part.end - 1);
            (StatusCode::PARTIAL_CONTENT, part, Some([(header::CONTENT_RANGE, said)]))
        }
        Part::PastTheEnd => {
            let said = [(header::CONTENT_RANGE, format!("bytes */{size}"))];
            return Ok((StatusCode::RANGE_NOT_SATISFIABLE, said).into_response());
        }
    };
    let length = (part.end - part.start).to_string();
    let headers = [(header::ETAG, tag), (header::CONTENT_LENGTH, length)];
    Ok((status, always, headers, content_range, object.body(part)).into_response())
}

/// The items of a header that is a list.
fn items(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim)
}

pub fn takes_gzip(asked: &HeaderMap) -> bool {
    items(asked, header::ACCEPT_ENCODING).any(is_gzip)
}

fn is_gzip(accepted: &str) -> bool {
    let (coding, weight) = accepted.split_once(';').unwrap_or((accepted, "q=1"));
    let weight = weight.split_once('=').and_then(|(_, it)| it.trim().parse::<f32>().ok());
    coding.trim().eq_ignore_ascii_case("gzip") && weight.is_some_and(|weight| weight > 0.0)
}

enum Part {
    All,
    Only(Range<u64>),
    PastTheEnd,
}

/// HTTP lets a server ignore a `Range`, as this does one that is malformed or has several parts.
fn part(range: &str, size: u64) -> Part {
    let ranges = http_range_header::parse_range_header(range).ok().filter(|it| it.len() == 1);
    match ranges.map(|ranges| ranges.validate(size)) {
        Some(Ok(parts)) => {
            parts.first().map_or(Part::All, |it| Part::Only(*it.start()..it.end() + 1))
        }
        Some(Err(_)) => Part::PastTheEnd,
        None => Part::All,
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    tokio::task::spawn_blocking(work).await?
}
