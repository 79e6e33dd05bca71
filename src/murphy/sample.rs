//! Plain seeded runs, for what a proof could not reach.

use std::sync::Arc;

use super::{FailingRun, Failure, FailureKind, Sampled, budget::Meter};
use crate::{
    model::{MAX_LIMIT, Outcome},
    sim::{Dice, Fault, Noting, Program, Runner, Seeded},
};

const RUNS: u64 = 10_000;
/// In all, so that the same job takes the same samples unless time runs out.
const STEPS: u64 = 2_000_000;
/// More than one run in a thousand overruns, so this many tries all but surely find one.
const OVERRUN_TRIES: u64 = 50_000;

pub struct Samples {
    pub tally: Sampled,
    /// The shortest of the runs that were lost.
    pub failing_run: Option<FailingRun>,
    pub fault: Option<Fault>,
}

/// Gives how it ended and after how many steps, or nothing if time ran out.
fn play(
    runner: &mut Runner,
    dice: &mut impl Dice,
    most: u32,
    meter: &Meter,
) -> Result<Option<(Option<Outcome>, u32)>, Fault> {
    let mut state = runner.begin(dice, &mut ())?;
    let mut steps = 0;
    while state.outcome.is_none() && steps < most {
        if steps % 256 == 0 && meter.check(0).is_err() {
            return Ok(None);
        }
        runner.step(&mut state, dice, &mut ())?;
        steps += 1;
    }
    Ok(Some((state.outcome, steps)))
}

fn record(runner: &mut Runner, seed: u64, kind: FailureKind, steps: u32) -> Option<FailingRun> {
    let (mut dice, mut draws) = (Seeded::new(seed), vec![Vec::new(); steps as usize + 1]);
    let mut state =
        runner.begin(&mut Noting { dice: &mut dice, draws: &mut draws[0] }, &mut ()).ok()?;
    for draws in &mut draws[1..] {
        runner.step(&mut state, &mut Noting { dice: &mut dice, draws }, &mut ()).ok()?;
    }
    Some(FailingRun { failure: Failure { kind, steps, loop_from: None }, draws })
}

pub fn sample(program: &Arc<Program>, limit: Option<u32>, meter: &Meter) -> Samples {
    let mut runner = Runner::new(program.clone());
    let mut tally = Sampled { max_steps: limit.unwrap_or(MAX_LIMIT), ..Sampled::default() };
    let (mut total, mut losses, mut overrun, mut fault) = (0, Vec::new(), None, None);
    for seed in 0..RUNS {
        let played = play(&mut runner, &mut Seeded::new(seed), tally.max_steps, meter);
        let Some((outcome, steps)) = played.unwrap_or_else(|error| fault.replace(error).and(None))
        else {
            break;
        };
        tally.runs += 1;
        match outcome {
            Some(Outcome::Won) => tally.won += 1,
            Some(Outcome::Lost) => losses.push((steps, seed)),
            None => overrun = overrun.or(limit.map(|limit| (FailureKind::Slow, (limit, seed)))),
        }
        total += u64::from(steps);
        if total > STEPS {
            break;
        }
    }
    tally.lost = losses.len() as u32;
    tally.unfinished = tally.runs - tally.won - tally.lost;
    let worst = losses.into_iter().min().map(|loss| (FailureKind::Lost, loss)).or(overrun);
    let failing_run =
        worst.and_then(|(kind, (steps, seed))| record(&mut runner, seed, kind, steps));
    Samples { tally, failing_run, fault }
}

/// A run that has not ended when the limit is up.
pub fn overrun(program: &Arc<Program>, limit: u32, meter: &Meter) -> Option<FailingRun> {
    let mut runner = Runner::new(program.clone());
    for seed in 0..OVERRUN_TRIES {
        if let (None, _) = play(&mut runner, &mut Seeded::new(seed), limit, meter).ok()?? {
            return record(&mut runner, seed, FailureKind::Slow, limit);
        }
    }
    None
}
