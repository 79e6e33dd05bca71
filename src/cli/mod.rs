//! The command line: a file per subcommand.
//!
//! Results go to stdout; logs and progress go to stderr. The exit status is 0 when the job was
//! done, 1 for bad input or failure, and 2 for bad usage.

mod backup;
mod check;
mod export;
mod gallery;
mod init;
mod inputs;
mod limits;
mod load;
mod prove;
mod publish;
mod run;
mod serve;
mod sign_in;
mod sync;
mod watch;

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
    process::ExitCode,
};

use clap::{CommandFactory, Parser, Subcommand, error::ErrorKind};
use tracing_subscriber::EnvFilter;

use crate::format::{Diagnostic, nearest_name, printable};

/// A live-editing multiplayer sandbox: weave rune networks together, and rewrite the world's
/// rules while it runs. With no command, it serves.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Host worlds, and print the link to the lobby
    Serve(Box<serve::Args>),
    /// Write an editable copy of the built-in world
    Init(init::Args),
    /// Validate a world and prove its solutions
    Check(check::Args),
    /// Run a design on a level once
    Run(run::Args),
    /// Prove whether a design always wins a level, and find the run in which it doesn't
    Prove(prove::Args),
    /// Watch a room in the terminal, or stream what it says as JSON lines
    Watch(watch::Args),
    /// Put a server under load from bots that edit and watch, and report how it held up
    Load(load::Args),
    /// Validate a world, and write the tree that `serve` would to a store, for a static server
    Publish(publish::Args),
    /// Use the content store alone, on any folder
    Sync(sync::Args),
    /// Copy the saved rooms to a new data folder, even while they are being served
    Backup(backup::Args),
    /// List or remove what players have published, even while it is being served
    Gallery(gallery::Args),
}

type Result<T = ()> = std::result::Result<T, Failure>;

/// Why a command could not do its job.
#[derive(Debug)]
enum Failure {
    Message(String),
    Files(Vec<Diagnostic>),
    Io(io::Error),
}

impl Failure {
    fn new(message: impl ToString) -> Self {
        Self::Message(message.to_string())
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self::Files(diagnostics)
    }
}

impl From<Box<Diagnostic>> for Failure {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        Self::Files(vec![*diagnostic])
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

fn stderr_has_colour() -> bool {
    io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Writes to stderr, and has nowhere to complain if that is closed.
fn tell(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

fn report(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        tell(&diagnostic.report(stderr_has_colour()));
    }
}

fn dispatch(cli: Cli) -> Result {
    match cli.command {
        Some(Command::Init(args)) => init::run(args),
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Run(args)) => run::run(args),
        Some(Command::Prove(args)) => prove::run(args),
        Some(Command::Watch(args)) => watch::run(args),
        Some(Command::Load(args)) => load::run(args),
        Some(Command::Publish(args)) => publish::run(args),
        Some(Command::Sync(args)) => sync::run(args),
        Some(Command::Backup(args)) => backup::run(args),
        Some(Command::Gallery(args)) => gallery::run(args),
        Some(Command::Serve(args)) => serve::run(*args),
        None => serve::run(cli.serve),
    }
}

/// With no command, the first word is a folder to serve, so clap sees no typo in `runeloom chekc`.
fn misspelt_command() -> Option<clap::Error> {
    let word = std::env::args_os().nth(1)?.into_string().ok()?;
    let mut cli = Cli::command();
    cli.build();
    let meant = nearest_name(&word, cli.get_subcommands().map(|command| command.get_name()))?;
    let message = format!("there is no command or folder `{word}`; did you mean `{meant}`?");
    (meant != word && !word.starts_with('-') && !Path::new(&word).exists())
        .then(|| cli.error(ErrorKind::InvalidSubcommand, printable(&message)))
}

/// Runs the `runeloom` command with the process's arguments.
pub fn main() -> ExitCode {
    if let Some(error) = misspelt_command() {
        error.exit();
    }
    let cli = Cli::parse();
    // A limit on the size of files then fails a write, as a full disk does, and kills nothing.
    // SAFETY: no handler is installed, so no code runs on the signal.
    #[cfg(unix)]
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    let filter = EnvFilter::try_from_env("RUNELOOM_LOG").unwrap_or_else(|_| "info".into());
    // Below `info`, these log what goes over the wire, tokens and the client secret included.
    let quiet = ["tungstenite=info", "ureq=info"].map(|it| it.parse().expect("a directive"));
    let filter = quiet.into_iter().fold(filter, EnvFilter::add_directive);
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .with_ansi(stderr_has_colour())
        .with_target(false)
        .init();
    match dispatch(cli) {
        Ok(()) => return ExitCode::SUCCESS,
        // Whoever reads our output, such as `head`, has all that it wants.
        Err(Failure::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::Io(error)) => tell(&format!("error: {error}")),
        Err(Failure::Message(message)) => tell(&format!("error: {}", printable(&message))),
        Err(Failure::Files(diagnostics)) => report(&diagnostics),
    }
    ExitCode::FAILURE
}
