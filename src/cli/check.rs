//! `runeloom check`: validates a world and its solutions.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use super::{Result, inputs, report};
use crate::format::Diagnostic;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds `world/` [default: this one if it does, else the built-in world]
    dir: Option<PathBuf>,
}

pub fn run(args: Args) -> Result {
    let world = inputs::load_world(args.dir.as_deref())?;
    let is_of_a_solution =
        |it: &Diagnostic| world.solutions().iter().any(|own| own.path == it.file);
    report(
        &world.warnings().iter().filter(|it| !is_of_a_solution(it)).cloned().collect::<Vec<_>>(),
    );
    let mut errors = Vec::new();
    for solution in world.solutions() {
        match &solution.read {
            Ok((level, design)) => {
                let level = world.level(level).expect("a solution's level is in its world");
                errors.extend(inputs::compile(&world, level, design).err().into_iter().flatten());
            }
            Err(error) => errors.push((**error).clone()),
        }
    }
    if !errors.is_empty() {
        return Err(errors.into());
    }
    let catalogue = world.catalogue();
    Ok(writeln!(
        io::stdout(),
        "The world `{}` is sound: {} runes, {} tiles, {} creatures, {} mechanics, {} levels, {} solutions.",
        world.id(),
        catalogue.runes.len(),
        catalogue.tiles.len(),
        catalogue.creatures.len(),
        catalogue.mechanics.len(),
        world.levels().count(),
        world.solutions().len(),
    )?)
}
