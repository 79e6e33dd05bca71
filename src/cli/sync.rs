//! `runeloom sync`: the content store alone, for any folder.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::{Failure, Result, tell};
use crate::content::Scanner;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print a folder's root: one hash for all of its files and their names
    Hash {
        /// Any folder
        dir: PathBuf,
    },
}

pub fn run(args: Args) -> Result {
    match args.command {
        Command::Hash { dir } => hash(&dir),
    }
}

fn hash(dir: &Path) -> Result {
    let scan = Scanner::new(dir).scan().map_err(Failure::new)?;
    for warning in &scan.warnings {
        tell(&format!("warning: {warning}"));
    }
    Ok(writeln!(io::stdout(), "{}", scan.snapshot.root())?)
}
