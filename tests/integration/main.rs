//! Tests of the real binary, files and sockets. They share one test binary, to link only once.

mod content;
mod layers;
mod support;
