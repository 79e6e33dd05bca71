//! Turns a request for `/ws` into a WebSocket on the bare stream, with none of HTTP's buffers kept.

use std::sync::Arc;

use axum::{
    body::Body,
    http::{Request, StatusCode},
    response::Response,
};
use bytes::Bytes;
use hyper::body::Incoming;
use hyper_util::rt::TokioIo;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::{Admission, door::Pass, impatient::Impatient, refusal::Refusal, socket, wire::Stream};

/// `S` is the stream that the request came over. `forwarded` is the client's pass, behind a proxy.
pub fn respond<S: Stream>(
    request: Request<Incoming>,
    admission: Arc<Admission>,
    forwarded: Option<Pass>,
) -> Response {
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(cause) => return Refusal::new(StatusCode::BAD_REQUEST, cause).at(request.uri().path()),
    };
    let upgrade = hyper::upgrade::on(request);
    tokio::spawn(async move {
        let Ok(upgraded) = upgrade.await else { return };
        let parts = upgraded.downcast::<TokioIo<Impatient<S>>>().expect("it came over an `S`");
        let unread = Bytes::copy_from_slice(&parts.read_buf);
        // A task of its own is no larger than the socket needs, and can run beside its room.
        let rooms = admission.front.host.runtime.clone();
        rooms.spawn(socket::serve(parts.io.into_inner().stream, unread, admission, forwarded));
    });
    response
}
