//! Plain seeded runs, for what a proof could not reach.

use std::sync::Arc;

use super::{FailingRun, Failure, FailureKind, Sampled, budget::Meter};
use crate::{
    model::{MAX_LIMIT, Outcome},
    sim::{Fault, Noting, Program, Runner, Seeded},
};

const RUNS: u64 = 10_000;
/// In all, so that the same job takes the same samples unless time runs out.
const STEPS: u64 = 2_000_000;
/// More than one run in a thousand overruns, so this many tries all but surely find one.
const OVERRUN_TRIES: u64 = 50_000;
/// For runes that were left out of a proof. It must cost little beside a small proof.
const TRIAL_OPERATIONS: usize = 100_000;
const MIN_TRIAL_STEPS: usize = 1_000;
/// Steps between two looks at the clock. So many are played even when time is up.
const STRETCH: u64 = 256;

pub struct Samples {
    pub tally: Sampled,
    /// The shortest of the runs that were lost.
    pub failing_run: Option<FailingRun>,
    pub fault: Option<Fault>,
}

struct Player<'a> {
    runner: Runner,
    meter: &'a Meter<'a>,
    /// Of all its runs, a deal counting as one.
    steps: u64,
}

impl<'a> Player<'a> {
    fn new(program: &Arc<Program>, meter: &'a Meter<'a>) -> Self {
        Self { runner: Runner::new(program.clone()), meter, steps: 0 }
    }

    fn may_step(&mut self) -> bool {
        self.steps += 1;
        !self.steps.is_multiple_of(STRETCH) || self.meter.check(0).is_ok()
    }

    /// Gives how it ended and after how many steps, or nothing if time ran out.
    fn play(&mut self, seed: u64, most: u32) -> Result<Option<(Option<Outcome>, u32)>, Fault> {
        if !self.may_step() {
            return Ok(None);
        }
        let mut dice = Seeded::new(seed);
        let (mut state, mut steps) = (self.runner.begin(&mut dice, &mut ())?, 0);
        while state.outcome.is_none() && steps < most {
            if !self.may_step() {
                return Ok(None);
            }
            self.runner.step(&mut state, &mut dice, &mut ())?;
            steps += 1;
        }
        Ok(Some((state.outcome, steps)))
    }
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
    let mut player = Player::new(program, meter);
    let mut tally = Sampled { max_steps: limit.unwrap_or(MAX_LIMIT), ..Sampled::default() };
    let (mut losses, mut overrun, mut fault) = (Vec::new(), None, None);
    for seed in 0..RUNS {
        let played = player.play(seed, tally.max_steps);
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
        if player.steps > STEPS {
            break;
        }
    }
    tally.lost = losses.len() as u32;
    tally.unfinished = tally.runs - tally.won - tally.lost;
    let worst = losses.into_iter().min().map(|loss| (FailureKind::Lost, loss)).or(overrun);
    let failing_run =
        worst.and_then(|(kind, (steps, seed))| record(&mut player.runner, seed, kind, steps));
    Samples { tally, failing_run, fault }
}

/// The first rule to fail in a few plain runs.
pub fn find_fault(program: &Arc<Program>, meter: &Meter) -> Option<Fault> {
    let steps = (TRIAL_OPERATIONS / program.operations.len()).max(MIN_TRIAL_STEPS) as u64;
    let mut player = Player::new(program, meter);
    for seed in 0..RUNS {
        let left = steps.checked_sub(player.steps)?;
        if let Err(fault) = player.play(seed, left as u32).transpose()? {
            return Some(fault);
        }
    }
    None
}

/// A run that has not ended when the limit is up.
pub fn overrun(program: &Arc<Program>, limit: u32, meter: &Meter) -> Option<FailingRun> {
    let mut player = Player::new(program, meter);
    for seed in 0..OVERRUN_TRIES {
        if let (None, _) = player.play(seed, limit).ok()?? {
            return record(&mut player.runner, seed, FailureKind::Slow, limit);
        }
    }
    None
}
