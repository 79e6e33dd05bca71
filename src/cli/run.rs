//! `runeloom run`: one run, with no server.

use std::io::{self, Write};

use serde::Serialize;

use super::{Result, inputs};
use crate::{
    model::Outcome,
    sim::{Runner, Seeded, Witness},
};

const USUAL_STEPS: u64 = 10_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: inputs::Args,
    /// The same seed always gives the same run, here and in a room [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Give up after this many steps [default: 10000, or the level's limit if that is more]
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Report {
    outcome: &'static str,
    steps: u64,
    reason: Option<String>,
    seed: u32,
}

impl Witness for Report {
    fn ended(&mut self, outcome: Outcome, reason: &str) {
        self.outcome = if outcome == Outcome::Won { "won" } else { "lost" };
        self.reason = Some(reason.into());
    }
}

pub fn run(args: Args) -> Result {
    let job = args.inputs.load()?;
    let most = args.max_steps.unwrap_or(USUAL_STEPS.max(job.level.limit.unwrap_or(0).into()));
    let seed = args.seed.unwrap_or_else(rand::random);
    let mut report = Report { outcome: "unfinished", seed, ..Report::default() };
    let (mut runner, mut dice) = (Runner::new(job.program), Seeded::new(seed.into()));
    let mut state = runner.begin(&mut dice, &mut report)?;
    while state.outcome.is_none() && report.steps < most {
        runner.step(&mut state, &mut dice, &mut report)?;
        report.steps += 1;
    }
    let Report { outcome, steps, reason, .. } = &report;
    let line = if args.json {
        serde_json::to_string(&report).map_err(io::Error::from)?
    } else {
        let (plural, reason) =
            (if *steps == 1 { "" } else { "s" }, reason.as_deref().unwrap_or_default());
        format!("{outcome} after {steps} step{plural}, with seed {seed}. {reason}")
    };
    Ok(writeln!(io::stdout(), "{}", line.trim_end())?)
}
