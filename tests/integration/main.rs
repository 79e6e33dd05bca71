//! Tests of the real binary, files and sockets. They share one test binary, to link only once.

mod backup;
mod bot;
mod campaign;
mod cases;
mod client;
mod commands;
mod content;
mod crashes;
mod gallery;
mod gate;
mod guide;
mod history;
#[cfg(unix)]
mod hosting;
mod layers;
mod limits;
mod load;
mod making;
mod mistakes;
mod pack;
mod progress;
mod promises;
mod prove;
mod reload;
mod roles;
mod rooms;
mod roots;
mod sandbox;
mod serve;
mod server;
mod sharing;
mod sign_in;
mod support;
#[cfg(unix)]
mod terms;
mod watch;
