//! `runeloom completions`: a script with which a shell completes commands and flags.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Result};

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(Args { shell }: Args) -> Result {
    // The generator panics if a write fails, as it does when `head` has read enough.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "runeloom", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
