//! `runeloom prove`: Murphy's Law.

use std::{
    io::{self, Write},
    num::NonZero,
    path::PathBuf,
    sync::{atomic::Ordering::Relaxed, mpsc},
    thread,
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};

use super::{Failure, Result, export, inputs, report, tell};
use crate::{
    format::Replay,
    model::Outcome,
    murphy::{Budget, Exploration, FailingRun, FailureKind, Progress, Proof, Report},
};

const REDRAW: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: inputs::Args,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Write the failing run, if there is one, for `run --replay`
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Write the Markov chain in the DRN format of the Storm model checker
    #[arg(long, value_name = "FILE")]
    drn: Option<PathBuf>,
    #[command(flatten)]
    budget: BudgetArgs,
}

#[derive(clap::Args)]
#[command(
    next_help_heading = "Budget of a proof (past it, the verdict or some figures are unknown)"
)]
pub struct BudgetArgs {
    /// States to explore
    #[arg(long, value_name = "N", default_value_t = 20_000_000)]
    max_states: usize,
    /// Memory to use, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 4_096)]
    max_memory: usize,
    /// Time to take
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = seconds)]
    max_seconds: Duration,
    /// Threads to explore with [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    threads: Option<u8>,
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("it must be a number of seconds, from 0 to 1e9")
}

impl BudgetArgs {
    /// Does `work` under a progress bar, which only a terminal shows.
    pub fn spend<T>(&self, name: &str, work: impl FnOnce(&Budget, &Progress) -> T) -> T {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let budget = Budget {
            states: self.max_states,
            memory: self.max_memory.saturating_mul(1 << 20),
            time: self.max_seconds,
            threads: self.threads.map_or_else(cores, usize::from),
        };
        let progress = &Progress::default();
        let style = ProgressStyle::with_template(
            "{prefix} {bar:24} {human_pos} of {human_len} states, {elapsed} {msg}",
        );
        let bar = ProgressBar::no_length()
            .with_style(style.expect("the template is sound"))
            .with_prefix(name.to_owned());
        let (working, done) = mpsc::channel::<()>();
        thread::scope(|scope| {
            scope.spawn(move || {
                while done.recv_timeout(REDRAW) == Err(mpsc::RecvTimeoutError::Timeout) {
                    bar.set_length(progress.found.load(Relaxed) as u64);
                    bar.set_position(progress.explored.load(Relaxed) as u64);
                    bar.set_message(if progress.solving.load(Relaxed) {
                        "solving"
                    } else {
                        "exploring"
                    });
                }
                bar.finish_and_clear();
            });
            let _working = working;
            work(&budget, progress)
        })
    }
}

pub fn run(args: Args) -> Result {
    let job = args.inputs.load()?;
    let level = &job.level.level;
    if level.sandbox {
        return Err(Failure::new(format!(
            "`{}` is a sandbox: it never ends, so there is nothing to prove",
            level.name
        )));
    }
    if args.drn.is_some() && !level.murphy {
        return Err(Failure::new(format!(
            "`{}` has `murphy = false`: it is only sampled, so there is no chain for `--drn`",
            level.name
        )));
    }
    let mut is_partial = false;
    let Proof { report: mut found, failing_run } =
        args.budget.spend(&level.name, |budget, progress| -> Result<_> {
            let exploration = Exploration::new(&job.program, level, budget, progress);
            args.drn
                .iter()
                .try_for_each(|path| export::write(path, |file| exploration.write_drn(file)))?;
            is_partial = !exploration.is_whole();
            Ok(exploration.conclude())
        })?;
    found.gold &= level.objection_to(&job.design).is_none();
    report(found.fault.as_slice());
    if let Some(path) = args.drn.filter(|_| is_partial) {
        tell(&format!(
            "Warning: `{}` is only part of the chain. States that were not explored have the label `unknown`.",
            path.display()
        ));
    }
    let text = if args.json {
        serde_json::to_string(&found).map_err(io::Error::from)?
    } else {
        describe(&found)
    };
    writeln!(io::stdout(), "{text}")?;
    match (args.replay, failing_run) {
        (Some(path), Some(FailingRun { failure, draws })) => {
            let replay = Replay {
                outcome: (failure.kind == FailureKind::Lost).then_some(Outcome::Lost),
                loop_from: failure.loop_from,
                draws,
                design: job.design,
                level: job.level.text.clone(),
                rules: job.world.rule_texts(),
            };
            export::write(&path, |file| file.write_all(replay.to_json().as_bytes()))?;
            tell(&format!(
                "Wrote the failing run. Play it with `runeloom run --trace --replay {}`.",
                path.display()
            ));
        }
        (Some(path), None) => {
            tell(&format!("There is no failing run, so `{}` was not written.", path.display()))
        }
        (None, Some(_)) if !args.json => tell("Add `--replay FILE` to keep the failing run."),
        (None, _) => {}
    }
    Ok(())
}

/// Such as `certain, gold: Always wins, in 5 steps.`
pub fn headline(report: &Report) -> String {
    let verdict = format!("{:?}", report.verdict).to_lowercase();
    format!("{verdict}{}: {}", if report.gold { ", gold" } else { "" }, report.summary)
}

/// Rounded outwards, so that it still holds.
fn range(least: f64, most: f64) -> String {
    const PLACES: f64 = 1e9;
    let [low, high] = [least, most].map(|bound| (bound * PLACES).round());
    let low = low - f64::from(low / PLACES > least);
    let high = high + f64::from(high / PLACES < most);
    format!("from {} to {}", low / PLACES, high / PLACES)
}

fn describe(report: &Report) -> String {
    let odds = |exact: Option<f64>, (least, most): (f64, f64)| match exact {
        Some(odds) if odds == 0.0 || odds == 1.0 => odds.to_string(),
        Some(odds) if odds <= f64::MIN_POSITIVE => "more than 0, by less than 1e-300".into(),
        Some(odds) if odds < 1e-4 => format!("{odds:.3e}"),
        Some(odds) if odds > 1.0 - 1e-9 => "less than 1, by less than 1e-9".into(),
        Some(odds) => format!("{odds:.9}").trim_end_matches('0').into(),
        None => range(least, most),
    };
    let bounds = &report.bounds;
    let mut rows = vec![
        ("won", odds(report.won, bounds.won)),
        ("lost", odds(report.lost, bounds.lost)),
        ("endless", odds(report.endless, bounds.endless)),
    ];
    let within = report.limit.zip(bounds.within_limit);
    rows.extend(within.map(|(limit, bounds)| {
        ("within limit", format!("{} (limit {limit})", odds(report.within_limit, bounds)))
    }));
    rows.extend(report.failure.as_ref().map(|failure| {
        let how = match (failure.kind, failure.loop_from) {
            (FailureKind::Lost, _) => format!("lost in step {}", failure.steps),
            (_, Some(from)) => {
                format!("trapped after step {from}, and back there after step {}", failure.steps)
            }
            _ => format!("still going after step {}", failure.steps),
        };
        ("failing run", how)
    }));
    rows.extend(report.losses.first().map(|(at, _)| ("worst cell", at.to_string())));
    rows.push(("states", report.states.to_string()));
    rows.iter().fold(headline(report), |text, (name, value)| format!("{text}\n  {name:<13}{value}"))
}

#[cfg(test)]
mod tests {
    use super::range;

    #[test]
    fn bounds_are_rounded_outwards() {
        assert_eq!(range(1_f64.next_down(), 1.0), "from 0.999999999 to 1");
        assert_eq!(range(0.0, 1e-300), "from 0 to 0.000000001");
        assert_eq!(range(0.25, 1.0 / 3.0), "from 0.25 to 0.333333334");
    }
}
