//! Tests of the real binary, files and sockets. They share one test binary, to link only once.

mod client;
mod content;
mod layers;
mod reload;
mod rooms;
mod serve;
mod server;
mod support;
