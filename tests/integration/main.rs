//! Tests of the real binary, files and sockets. They share one test binary, to link only once.

mod cases;
mod client;
mod commands;
mod content;
mod guide;
mod layers;
mod mistakes;
mod pack;
mod prove;
mod reload;
mod rooms;
mod roots;
mod sandbox;
mod serve;
mod server;
mod support;
