//! The browser client. It is one page, which looks at its own address to see what to show.

use std::sync::{Arc, LazyLock};

use axum::{
    Extension,
    extract::Path,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use dashmap::DashMap;

use super::{
    content::{gzip, takes_gzip},
    routes::{IMMUTABLE, OPAQUE},
    sources::Sources,
};
use crate::embedded;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self' blob: data:; media-src blob:; base-uri 'none'; form-action 'none'";

/// A page that can change a room may not be framed, lest a click on it be stolen.
pub async fn private(Extension(sources): Extension<Arc<Sources>>) -> Response {
    page(&sources, "; frame-ancestors 'none'").await
}

pub async fn embeddable(Extension(sources): Extension<Arc<Sources>>) -> Response {
    page(&sources, "").await
}

async fn page(sources: &Sources, framing: &str) -> Response {
    let policy = format!("{POLICY}{}{framing}", sources.policy());
    let headers = [
        (header::CONTENT_TYPE, "text/html; charset=utf-8".into()),
        (header::CACHE_CONTROL, "no-cache".into()),
        (header::CONTENT_SECURITY_POLICY, policy),
    ];
    let missing = (StatusCode::INTERNAL_SERVER_ERROR, "this build holds no browser client\n");
    let Some(html) = embedded::client_file("index.html") else { return missing.into_response() };
    let head = format!("{}</head>", sources.tag().await);
    (headers, String::from_utf8_lossy(html).replacen("</head>", &head, 1)).into_response()
}

/// The bundler puts a hash of its bytes in each file's name.
pub async fn static_file(Path(path): Path<String>, asked: HeaderMap) -> Response {
    /// It holds only files of this build, each compressed once.
    static GZIPPED: LazyLock<DashMap<String, Option<Bytes>>> = LazyLock::new(DashMap::new);

    let kind = match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("webp") => "image/webp",
        Some("woff2") => "font/woff2",
        _ => OPAQUE,
    };
    let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, IMMUTABLE)];
    let Some(file) = embedded::client_file(&format!("static/{path}")) else {
        return (StatusCode::NOT_FOUND, "no such file\n").into_response();
    };
    let gzipped = || GZIPPED.entry(path).or_insert_with(|| gzip(file)).clone();
    match takes_gzip(&asked).then(gzipped).flatten() {
        Some(bytes) => {
            let coding = [(header::CONTENT_ENCODING, "gzip"), (header::VARY, "accept-encoding")];
            (headers, coding, bytes).into_response()
        }
        None => (headers, file).into_response(),
    }
}
