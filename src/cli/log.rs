//! All that goes to stderr: the log, and what a command has to tell, as text or as JSON lines.

use std::{
    env,
    io::{self, IsTerminal, Write},
    panic,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use tracing::{error, info, level_filters::LevelFilter, warn};
use tracing_subscriber::EnvFilter;

use crate::format::{Diagnostic, printable};

const USUAL: &str = "info";

static IS_JSON: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
#[command(next_help_heading = "The log")]
pub struct LogArgs {
    /// How much to log: error, warn, info, debug or trace; debug has each request and its client
    #[arg(long, value_name = "LEVEL", default_value = USUAL, value_parser = parse_filter)]
    log: String,
    /// With json, each line on stderr is one object
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    log_format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// A level, or levels by module as `tracing` has them. To that, any other word is a module's name.
fn parse_filter(text: &str) -> Result<String, &'static str> {
    let is_level =
        |part: &str| part.rsplit('=').next().is_some_and(|it| it.parse::<LevelFilter>().is_ok());
    let is_good = text.split(',').all(is_level) && EnvFilter::try_new(text).is_ok();
    is_good.then(|| text.into()).ok_or("give error, warn, info, debug or trace")
}

impl LogArgs {
    /// For the commands that have no such flags.
    pub fn from_environment() -> Self {
        let log = env::var("RUNELOOM_LOG").ok().filter(|text| !text.is_empty());
        let log = log.and_then(|text| parse_filter(&text).ok());
        Self { log: log.unwrap_or(USUAL.into()), log_format: Format::Text }
    }

    pub fn start(&self) {
        // Below `info`, these log what goes over the wire, tokens and the client secret included.
        let filter = EnvFilter::new(format!("{},tungstenite=info,ureq=info", self.log));
        let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
        // It would panic in saying that it can't write, as when the terminal has gone.
        let log = log.log_internal_errors(false);
        match self.log_format {
            Format::Text => log.with_ansi(has_colour()).with_target(false).init(),
            Format::Json => {
                log.json().flatten_event(true).with_target(false).init();
                IS_JSON.store(true, Relaxed);
                panic::set_hook(Box::new(|panic| error!("{panic}")));
            }
        }
    }
}

pub fn is_json() -> bool {
    IS_JSON.load(Relaxed)
}

pub fn has_colour() -> bool {
    io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Has nowhere to complain if stderr is closed.
pub fn tell(text: &str) {
    match is_json() {
        true => info!("{text}"),
        false => drop(writeln!(io::stderr(), "{text}")),
    }
}

/// Says why a command ends.
pub fn complain(cause: &str) {
    match is_json() {
        true => error!("{cause}"),
        false => tell(&format!("error: {}", printable(cause))),
    }
}

pub fn report(diagnostics: &[Diagnostic]) {
    for diagnostic @ Diagnostic { file, place, message, help, .. } in diagnostics {
        let (line, column) = place.as_ref().map(|place| (place.line, place.column)).unzip();
        match (is_json(), diagnostic.is_error()) {
            (true, true) => error!(file, line, column, help, "{message}"),
            (true, false) => warn!(file, line, column, help, "{message}"),
            (false, _) => tell(&diagnostic.report(has_colour())),
        }
    }
}
