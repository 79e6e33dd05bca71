//! `runeloom check`: validates a world, and proves its solutions.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::PathBuf,
};

use super::{
    Result, counted, inputs,
    prove::{BudgetArgs, headline},
    report, tell,
};
use crate::{
    format::{Diagnostic, Severity},
    model::{LevelId, Par},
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
    let mut proved = BTreeMap::<_, Vec<_>>::new();
    for solution in world.solutions() {
        match prove(&world, solution, &args.budget) {
            Ok(found) => {
                writeln!(io::stdout(), "{}", found.line)?;
                proved.entry(found.level).or_default().push(found);
            }
            Err(found) => errors.extend(found),
        }
    }
    if !errors.is_empty() {
        return Err(errors.into());
    }
    let unmet = world.levels().flat_map(|(id, level)| unmet_par(level.par, proved.get(id)?));
    report(&unmet.collect::<Vec<_>>());
    let catalogue = world.catalogue();
    let counts = [
        (catalogue.runes.len(), "rune"),
        (catalogue.tiles.len(), "tile"),
        (catalogue.creatures.len(), "creature"),
        (catalogue.mechanics.len(), "mechanic"),
        (world.levels().count(), "level"),
        (world.solutions().len(), "solution"),
    ];
    let counts = counts.map(|(count, what)| counted(count, what));
    Ok(writeln!(io::stdout(), "The world `{}` is sound: {}.", world.id(), counts.join(", "))?)
}

/// A solution that solves its level.
struct Proved<'a> {
    level: &'a LevelId,
    path: &'a str,
    line: String,
    runes: usize,
    steps: Option<f64>,
}

/// Each figure may be met by a different solution.
fn unmet_par(par: Par, solutions: &[Proved]) -> Option<Diagnostic> {
    let runes = solutions.iter().map(|it| it.runes as f64).reduce(f64::min);
    let steps = solutions.iter().filter_map(|it| it.steps).reduce(f64::min);
    let missed = |(what, par, best): (&str, Option<u32>, Option<f64>)| {
        // Pages show and judge a mean to one decimal.
        let (par, best) = (f64::from(par?), (best? * 10.0).round() / 10.0);
        (best > par).then(|| format!("`{what} = {par}` (the best has {best})"))
    };
    let figures = [("runes", par.runes, runes), ("steps", par.steps, steps)];
    let missed: Vec<_> = figures.into_iter().filter_map(missed).collect();
    let Proved { level, path, .. } = solutions.first().filter(|_| !missed.is_empty())?;
    let message = format!("no solution of `{level}` meets its par of {}", missed.join(" or "));
    Some(Diagnostic { severity: Severity::Warning, ..Diagnostic::error(*path, message) })
}

fn prove<'a>(
    world: &World,
    solution: &'a Solution,
    budget: &BudgetArgs,
) -> std::result::Result<Proved<'a>, Vec<Diagnostic>> {
    let (id, design) = solution.read.as_ref().map_err(|error| vec![(**error).clone()])?;
    let level = world.level(id).expect("a solution's level is in its world");
    if let Some(objection) = level.objection_to(&design.design) {
        let message = format!("this does not solve `{id}`: {objection}");
        return Err(vec![Diagnostic::error(&solution.path, message)]);
    }
    let program = inputs::compile(world, level, design)?;
    let found = budget
        .spend(id, |budget, progress| murphy::prove(&program, level, budget, progress))
        .report;
    if found.solves() {
        let name = solution.path.rsplit('/').next().unwrap_or_default();
        return Ok(Proved {
            level: id,
            path: &solution.path,
            line: format!("{name:<24} {} (states: {})", headline(&found), found.states),
            runes: design.design.runes_in_play().count(),
            steps: found.mean_steps,
        });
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
