//! The answer to a request that gets no further than the door.

use std::time::Duration;

use axum::{
    Json,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};

use super::routes::EVERY_ANSWER;
use crate::protocol::ApiError;

pub struct Refusal {
    pub status: StatusCode,
    reason: String,
    retry_after: Option<Duration>,
}

impl Refusal {
    pub fn new(status: StatusCode, reason: impl ToString) -> Self {
        Self { status, reason: reason.to_string(), retry_after: None }
    }

    pub fn retry_after(self, wait: Duration) -> Self {
        Self { retry_after: Some(wait), ..self }
    }

    /// In the form that failures have at `path`.
    pub fn at(self, path: &str) -> Response {
        let body = if path.starts_with("/api/") {
            Json(ApiError { error: self.reason }).into_response()
        } else {
            (self.reason + "\n").into_response()
        };
        let seconds = |wait: Duration| wait.as_secs_f64().ceil().to_string();
        let retry = self.retry_after.map(|wait| [(header::RETRY_AFTER, seconds(wait))]);
        (self.status, EVERY_ANSWER, retry, body).into_response()
    }
}
