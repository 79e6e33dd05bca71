//! The command line: a file per subcommand.
//!
//! Results go to stdout; logs and progress go to stderr. The exit status is 0 when the job was
//! done, 1 for bad input or failure, and 2 for bad usage.

mod backup;
mod check;
mod completions;
mod data;
mod export;
mod gallery;
mod help;
mod init;
mod inputs;
mod load;
mod log;
mod prove;
mod publish;
mod run;
mod serve;
mod settings;
mod signal;
#[cfg(test)]
mod surface;
mod sync;
mod watch;

use std::{io, path::Path, process::ExitCode};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, error::ErrorKind};
use indicatif::HumanCount;
use log::{LogArgs, report, tell};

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
    /// Print a script with which your shell completes these commands and their flags
    Completions(completions::Args),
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

fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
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
        Some(Command::Completions(args)) => completions::run(args),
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

fn parse() -> Result<Cli> {
    if let Some(error) = misspelt_command() {
        error.exit();
    }
    let command = help::add_to(Cli::command());
    let typed: Vec<_> = std::env::args_os().collect();
    let words = settings::complete(&command, typed.clone())?;
    let matches = command.clone().try_get_matches_from(&words).inspect_err(|error| {
        if words != typed && error.kind() == ErrorKind::MissingRequiredArgument {
            tell("note: variables and the config file count as flags here");
        }
    });
    let cli =
        matches.and_then(|it| Cli::from_arg_matches(&it)).unwrap_or_else(|error| error.exit());
    if let Some(late) =
        cli.serve.dirs.iter().find(|it| command.find_subcommand(it).is_some() && !it.exists())
    {
        let message = format!("the command `{}` must come before its flags", late.display());
        command.clone().error(ErrorKind::InvalidSubcommand, message).exit();
    }
    match &cli.command {
        Some(Command::Serve(args)) => args.log.start(),
        None => cli.serve.log.start(),
        Some(_) => LogArgs::from_environment().start(),
    }
    Ok(cli)
}

/// Runs the `runeloom` command with the process's arguments.
pub fn main() -> ExitCode {
    // A limit on the size of files then fails a write, as a full disk does, and kills nothing.
    // SAFETY: no handler is installed, so no code runs on the signal.
    #[cfg(unix)]
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    match parse().and_then(dispatch) {
        Ok(()) => return ExitCode::SUCCESS,
        // Whoever reads our output, such as `head`, has all that it wants.
        Err(Failure::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::Io(error)) => log::complain(&error.to_string()),
        Err(Failure::Message(message)) => log::complain(&message),
        Err(Failure::Files(diagnostics)) => report(&diagnostics),
    }
    ExitCode::FAILURE
}
