//! `runeloom run`: one run, with no server.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::{Failure, Result, inputs};
use crate::{
    format::Replay,
    model::{Facing, Outcome},
    sim::{Board, Program, Runner, Scripted, Seeded, State, Witness},
    world,
};

const USUAL_STEPS: u64 = 10_000;

#[derive(clap::Args)]
#[command(
    override_usage = "runeloom run [OPTIONS] <LEVEL> <DESIGN>\n       runeloom run [OPTIONS] --replay <FILE>"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Option<inputs::Args>,
    /// Play a replay that `prove` wrote. It holds its own level, design and rules
    #[arg(long, value_name = "FILE", conflicts_with_all = ["level", "design", "world", "seed", "max_steps"])]
    replay: Option<PathBuf>,
    /// The same seed always gives the same run, here and in a room [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Give up after this many steps [default: 10000, or the level's limit if that is more]
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// First print where every wisp and creature is after each step
    #[arg(long, conflicts_with = "json")]
    trace: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Report {
    outcome: &'static str,
    steps: u64,
    reason: Option<String>,
    seed: Option<u32>,
}

impl Witness for Report {
    fn ended(&mut self, outcome: Outcome, reason: &str) {
        self.outcome = if outcome == Outcome::Won { "won" } else { "lost" };
        self.reason = Some(reason.into());
    }
}

pub fn run(args: Args) -> Result {
    let mut report = Report { outcome: "unfinished", ..Report::default() };
    match (&args.replay, &args.inputs) {
        (Some(path), _) => args.replay(path, &mut report)?,
        (None, inputs) => {
            args.play(inputs.as_ref().expect("clap asks for one or the other"), &mut report)?
        }
    }
    let Report { outcome, steps, reason, seed } = &report;
    let line = if args.json {
        serde_json::to_string(&report).map_err(io::Error::from)?
    } else {
        let seed = seed.map(|seed| format!(", with seed {seed}")).unwrap_or_default();
        let (plural, reason) =
            (if *steps == 1 { "" } else { "s" }, reason.as_deref().unwrap_or_default());
        format!("{outcome} after {steps} step{plural}{seed}. {reason}")
    };
    Ok(writeln!(io::stdout(), "{}", line.trim_end())?)
}

/// But for the memory of runes that lead to no action, which a proof leaves out.
fn is_same(program: &Program, a: &State, b: &State) -> bool {
    let creatures = program.signals.end;
    (&a.actors, &a.patches, a.outcome) == (&b.actors, &b.patches, b.outcome)
        && a.words.get(creatures..) == b.words.get(creatures..)
        && program.effective().live_words().into_iter().all(|it| a.words[it] == b.words[it])
}

impl Args {
    fn play(&self, inputs: &inputs::Args, report: &mut Report) -> Result {
        let job = inputs.load()?;
        let limit = job.level.level.limit.unwrap_or(0);
        let most = self.max_steps.unwrap_or(USUAL_STEPS.max(limit.into()));
        let seed = *report.seed.insert(self.seed.unwrap_or_else(rand::random));
        let (mut runner, mut dice) = (Runner::new(job.program.clone()), Seeded::new(seed.into()));
        let mut state = runner.begin(&mut dice, report)?;
        self.trace(&job.program.board, &state, 0)?;
        while state.outcome.is_none() && report.steps < most {
            runner.step(&mut state, &mut dice, report)?;
            report.steps += 1;
            self.trace(&job.program.board, &state, report.steps)?;
        }
        Ok(())
    }

    fn replay(&self, path: &Path, report: &mut Report) -> Result {
        let replay = Replay::read(&inputs::read_text(path)?)?;
        let program = world::program_of(&replay)?;
        let damaged = |how: String| Failure::new(format!("`{}` is damaged: {how}", path.display()));
        let (mut runner, mut state) = (Runner::new(program.clone()), State::default());
        let mut loop_start = None;
        for (draws, step) in replay.draws.iter().zip(0..) {
            let mut dice = Scripted::new(draws);
            match step {
                0 => state = runner.begin(&mut dice, report)?,
                _ if state.outcome.is_some() => {
                    return Err(damaged(format!("the run is over before step {step}")));
                }
                _ => runner.step(&mut state, &mut dice, report)?,
            }
            if !dice.fits() {
                return Err(damaged(format!("the draws of step {step} don't fit its rules")));
            }
            if replay.loop_from.map(u64::from) == Some(step) {
                loop_start = Some((step, state.clone()));
            }
            report.steps = step;
            self.trace(&program.board, &state, step)?;
        }
        if state.outcome != replay.outcome || replay.draws.is_empty() {
            return Err(damaged("the run doesn't end as it says".into()));
        }
        if let Some(from) = replay.loop_from {
            let repeats = |(step, start)| step < report.steps && is_same(&program, &start, &state);
            if !loop_start.is_some_and(repeats) {
                return Err(damaged(format!(
                    "the run doesn't come back to where it was after step {from}"
                )));
            }
            report.reason = Some(format!(
                "It is back where it was after step {from}, and the same draws repeat that for ever."
            ));
        }
        Ok(())
    }

    fn trace(&self, board: &Board, state: &State, step: u64) -> io::Result<()> {
        if !self.trace {
            return Ok(());
        }
        let actors = state.actors.iter().enumerate().map(|(index, actor)| {
            let name = match board.instance_of(actor) {
                Some(instance) => board.book.kind(instance.rule).id.to_string(),
                None => format!("wisp {}", board.wisps[index]),
            };
            format!("{name} {} {}", actor.at, Facing::NAMES[actor.facing as usize])
        });
        writeln!(io::stdout(), "{step:>5}  {}", actors.collect::<Vec<_>>().join("; "))
    }
}
