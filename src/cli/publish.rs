//! `runeloom publish`: writes the tree that `serve` would, for a static server.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use super::{Failure, Result, inputs, report};
use crate::content::{Error, Store};

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds `world/`
    dir: PathBuf,
    /// The store's folder, which is made if need be. The root is named by the world's id
    store: PathBuf,
}

pub fn run(args: Args) -> Result {
    // Solutions are read too, and must never touch a store that a web server hands out whole.
    let scratch = tempfile::tempdir()?;
    let private = Store::open(&scratch)?;
    let world = inputs::load_world_into(Some(&args.dir), &private)?;
    report(world.warnings());

    let store = Store::open(&args.store).map_err(Failure::new)?;
    let copy = || {
        for (_, file) in world.published().files("") {
            let object = private.open_object(file.hash)?;
            if object.map(|object| store.put_from(object)).transpose()? != Some(file.hash) {
                return Err(Error::Missing(file.hash));
            }
        }
        Ok(world.published().clone())
    };
    let tree = store.publish(world.id(), copy).map_err(Failure::new)?;
    Ok(writeln!(io::stdout(), "{}", tree.root())?)
}
