//! What the server counts and times.

use prometheus_client::{
    encoding::text::encode,
    metrics::{counter::Counter, gauge::Gauge, histogram::Histogram},
    registry::{Metric, Registry},
};

/// The bounds of every histogram. One frame's time is among them.
const SECONDS: [f64; 13] =
    [0.000_5, 0.001, 0.002_5, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0];

pub struct Metrics {
    registry: Registry,
    pub connections: Gauge,
    pub rooms: Gauge,
    pub refused_connections: Counter,
    pub edits: Counter,
    pub frames: Counter,
    pub skipped_writes: Counter,
    pub skipped_frames: Counter,
    pub failed_commits: Counter,
    pub failed_reloads: Counter,
    pub waiting_proofs: Gauge,
    pub running_proofs: Gauge,
    pub proofs: Counter,
    pub cached_proofs: Counter,
    pub tick_lateness: Histogram,
    pub commit_time: Histogram,
    pub reload_time: Histogram,
}

/// Counts as one in a gauge for as long as it lives.
pub struct Counted(Gauge);

impl Counted {
    pub fn new(gauge: &Gauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub fn new() -> Self {
        let mut registry = Registry::with_prefix("runeloom");
        let to = &mut registry;
        let gauge = |to: &mut _, name, help| add(to, name, help, Gauge::default());
        let counter = |to: &mut _, name, help| add(to, name, help, Counter::default());
        let timer = |to: &mut _, name, help| add(to, name, help, Histogram::new(SECONDS));
        Self {
            connections: gauge(to, "connections", "Open WebSockets"),
            rooms: gauge(to, "rooms", "Rooms in memory"),
            refused_connections: counter(to, "refused_connections", "Connections past a limit"),
            edits: counter(to, "edits", "Edits made durable"),
            frames: counter(to, "frames", "Frames made, once for each room"),
            skipped_writes: counter(to, "skipped_writes", "Writes that a slow client went without"),
            skipped_frames: counter(to, "skipped_frames", "Frames that those writes held"),
            failed_commits: counter(to, "failed_commits", "Saves of edits that failed"),
            failed_reloads: counter(to, "failed_reloads", "Changes that left a world invalid"),
            waiting_proofs: gauge(to, "waiting_proofs", "Proofs in the queue"),
            running_proofs: gauge(to, "running_proofs", "Proofs under way"),
            proofs: counter(to, "proofs", "Proofs that ran to their end"),
            cached_proofs: counter(to, "cached_proofs", "Proofs that the cache answered"),
            tick_lateness: timer(to, "tick_lateness_seconds", "How late a frame was begun"),
            commit_time: timer(to, "commit_seconds", "Time to make a group of edits durable"),
            reload_time: timer(to, "reload_seconds", "Time to validate and announce a change"),
            registry,
        }
    }

    /// In the OpenMetrics text format, which Prometheus reads.
    pub fn render(&self) -> String {
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("writing to a string can't fail");
        text
    }
}
