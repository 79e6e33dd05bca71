//! Turns a request for `/ws` into a WebSocket on the bare stream, with none of HTTP's buffers kept.

use std::sync::Arc;

use axum::{
    body::Body,
    http::{Request, StatusCode},
    response::{IntoResponse, Response},
};
use hyper::body::Incoming;
use hyper_util::rt::TokioIo;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::{Admission, guard, socket, wire::Stream};
use crate::host::Host;

/// `S` is the stream that the request came over.
pub fn respond<S: Stream>(
    request: Request<Incoming>,
    host: Arc<Host>,
    admission: Admission,
) -> Response {
    if !guard::is_same_origin(request.headers()) {
        return (StatusCode::FORBIDDEN, guard::FOREIGN_PAGE).into_response();
    }
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(cause) => return (StatusCode::BAD_REQUEST, cause.to_string()).into_response(),
    };
    let upgrade = hyper::upgrade::on(request);
    tokio::spawn(async move {
        let Ok(upgraded) = upgrade.await else { return };
        let parts = upgraded.downcast::<TokioIo<S>>().expect("the request came over an `S`");
        // A task of its own is no larger than the socket needs.
        tokio::spawn(socket::serve(
            parts.io.into_inner(),
            parts.read_buf.to_vec(),
            host,
            admission,
        ));
    });
    response
}
