//! What later releases must honour. `docs/compatibility.md` says what to do when one of these fails.

mod routes;
mod rust_api;
#[cfg(unix)]
mod samples;
