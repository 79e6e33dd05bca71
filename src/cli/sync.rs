//! `runeloom sync`: the content store alone, for any folder.

mod pull;

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use indicatif::HumanBytes;

use super::{Failure, Result, counted, tell};
use crate::{
    content::{Error, Scanner, Snapshot, Store},
    format::printable,
};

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
    /// Write all of a folder to a store, and print its root. For a world, use `runeloom publish`
    Publish {
        /// Any folder
        dir: PathBuf,
        /// The store's folder, which is made if need be
        store: PathBuf,
        /// The name to give the root
        #[arg(long, value_name = "NAME", default_value = "main")]
        name: String,
    },
    /// Update a folder in one move from a store on the web, and print its root
    Pull(pull::Args),
    /// Check every object of a store, and that every root's tree is whole
    Verify {
        /// The store's folder
        store: PathBuf,
    },
    /// Remove the objects that no root of a store needs
    Prune {
        /// The store's folder
        store: PathBuf,
        /// Spare what was written, or was part of a root, this recently
        #[arg(long, value_name = "SECONDS", default_value_t = 0)]
        grace: u64,
    },
}

pub fn run(args: Args) -> Result {
    match args.command {
        Command::Hash { dir } => print_root(scan(Scanner::new(dir))),
        Command::Publish { dir, store, name } => publish(&dir, &store, &name),
        Command::Pull(args) => pull::run(args),
        Command::Verify { store } => verify(&store),
        Command::Prune { store, grace } => prune(&store, Duration::from_secs(grace)),
    }
}

fn scan(mut scanner: Scanner) -> std::result::Result<Snapshot, Error> {
    let scan = scanner.scan()?;
    for warning in &scan.warnings {
        tell(&format!("warning: {warning}"));
    }
    Ok(scan.snapshot)
}

fn print_root(tree: std::result::Result<Snapshot, Error>) -> Result {
    Ok(writeln!(io::stdout(), "{}", tree.map_err(Failure::new)?.root())?)
}

fn publish(dir: &Path, store: &Path, name: &str) -> Result {
    // Before the store is made, so that a typo leaves nothing behind.
    fs::read_dir(dir).map_err(|it| Failure::new(format!("can't read {}: {it}", dir.display())))?;
    if store.canonicalize().ok() == Some(dir.canonicalize()?) {
        return Err(Failure::new("a folder can't be its own store; name another for the store"));
    }
    let store = Store::open(store).map_err(Failure::new)?;
    print_root(store.publish(name, || scan(Scanner::new(dir).store(store.clone()))))
}

fn existing(store: &Path) -> Result<Store> {
    if !["objects", "roots"].iter().all(|folder| store.join(folder).is_dir()) {
        let store = store.display();
        return Err(Failure::new(format!("`{store}` is no store: it lacks `objects` or `roots`")));
    }
    Store::open(store).map_err(Failure::new)
}

fn verify(store: &Path) -> Result {
    let found = existing(store)?.verify().map_err(Failure::new)?;
    if !found.faults.is_empty() {
        found.faults.iter().for_each(|fault| tell(&printable(fault)));
        let faults = counted(found.faults.len(), "fault");
        return Err(Failure::new(format!(
            "the store has {faults}; publishing again mends a root's objects, and pruning removes \
             all others"
        )));
    }
    let (roots, objects) = (counted(found.roots, "root"), counted(found.objects, "object"));
    Ok(writeln!(io::stdout(), "The store is sound: {roots}, {objects}.")?)
}

fn prune(store: &Path, grace: Duration) -> Result {
    let pruned = existing(store)?.prune(&[], grace).map_err(Failure::new)?;
    let (objects, bytes) = (counted(pruned.objects, "object"), HumanBytes(pruned.bytes));
    Ok(writeln!(io::stdout(), "Removed {objects}, {bytes}.")?)
}
