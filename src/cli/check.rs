//! `runeloom check`: validates a world, and proves its solutions.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use super::{
    Result, inputs,
    prove::{BudgetArgs, headline},
    report, tell,
};
use crate::{
    format::Diagnostic,
    murphy::{self, Stop},
    world::{Solution, World},
};

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds `world/` [default: this one or the nearest above it, else the built-in world]
    dir: Option<PathBuf>,
    #[command(flatten)]
    budget: BudgetArgs,
}

pub fn run(args: Args) -> Result {
    let dir = args.dir.or_else(|| inputs::enclosing_world(None));
    if dir.is_none() {
        tell("No world is in this folder or above it, so this checks the built-in one.");
    }
    let world = inputs::load_world(dir.as_deref())?;
    let is_of_a_solution =
        |it: &Diagnostic| world.solutions().iter().any(|own| own.path == it.file);
    report(
        &world.warnings().iter().filter(|it| !is_of_a_solution(it)).cloned().collect::<Vec<_>>(),
    );
    let mut errors = Vec::new();
    for solution in world.solutions() {
        match prove(&world, solution, &args.budget) {
            Ok(line) => writeln!(io::stdout(), "{line}")?,
            Err(found) => errors.extend(found),
        }
    }
    if !errors.is_empty() {
        return Err(errors.into());
    }
    let catalogue = world.catalogue();
    let counts = [
        (catalogue.runes.len(), "rune"),
        (catalogue.tiles.len(), "tile"),
        (catalogue.creatures.len(), "creature"),
        (catalogue.mechanics.len(), "mechanic"),
        (world.levels().count(), "level"),
        (world.solutions().len(), "solution"),
    ];
    let counts =
        counts.map(|(count, what)| format!("{count} {what}{}", if count == 1 { "" } else { "s" }));
    Ok(writeln!(io::stdout(), "The world `{}` is sound: {}.", world.id(), counts.join(", "))?)
}

fn prove(
    world: &World,
    solution: &Solution,
    budget: &BudgetArgs,
) -> std::result::Result<String, Vec<Diagnostic>> {
    let (id, design) = solution.read.as_ref().map_err(|error| vec![(**error).clone()])?;
    let level = world.level(id).expect("a solution's level is in its world");
    let program = inputs::compile(world, level, design)?;
    let found = budget
        .spend(id, |budget, progress| murphy::prove(&program, level, budget, progress))
        .report;
    if found.solves() {
        let name = solution.path.rsplit('/').next().unwrap_or_default();
        return Ok(format!("{name:<24} {} (states: {})", headline(&found), found.states));
    }
    if let Some(stop) = found.wants_more() {
        let flag = match stop {
            Stop::States => "--max-states",
            Stop::Memory => "--max-memory",
            _ => "--max-seconds",
        };
        let message = format!("this could not be proved to solve `{id}`. {}", found.summary);
        let help = format!("raise the budget with `{flag}`");
        return Err(vec![Diagnostic::error(&solution.path, message).with_help(help)]);
    }
    let error =
        Diagnostic::error(&solution.path, format!("this does not solve `{id}`. {}", found.summary));
    let help =
        format!("`runeloom prove {id} {} --replay FILE` shows what goes wrong", solution.path);
    Err(found.fault.into_iter().chain([error.with_help(help)]).collect())
}
