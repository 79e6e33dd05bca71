//! Tests of the real binary, files and sockets. They share one test binary, to link only once.

mod cases;
mod commands;
mod client;
mod content;
mod guide;
mod layers;
mod reload;
mod rooms;
mod serve;
mod server;
mod support;
