//! A load's report, for a person to read.

use indicatif::{HumanBytes, HumanCount};

use crate::cli::counted;
use crate::{
    format::printable,
    remote::load::{Delays, Group, Report},
};

/// The share of its steps with which a run counts as having kept its speed.
const HELD: f64 = 0.95;

fn row(name: &str, cells: impl IntoIterator<Item = String>) -> String {
    cells.into_iter().fold(format!("{name:<24}"), |row, cell| format!("{row}{cell:>12}")) + "\n"
}

fn rates(report: &Report) -> String {
    let groups = [("editors", &report.editors), ("spectators", &report.spectators)];
    let groups = || groups.into_iter().filter(|(_, group)| group.bots > 0);
    let line = |name, cell: &dyn Fn(&Group) -> String| row(name, groups().map(|it| cell(it.1)));
    let a_second = |total: u64| (total as f64 / report.seconds).round() as u64;
    [
        row("", groups().map(|(name, _)| name.into())),
        line("bots", &|it| HumanCount(it.bots as u64).to_string()),
        line("seated", &|it| HumanCount(it.seated as u64).to_string()),
        line("steps/s, each", &|it| format!("{:.1}", it.steps_per_second)),
        line("steps/s, the slowest", &|it| format!("{:.1}", it.slowest_steps_per_second)),
        line("frames/s, each", &|it| format!("{:.1}", it.frames_per_second)),
        line("messages/s, in all", &|it| HumanCount(a_second(it.messages)).to_string()),
        line("bytes/s, in all", &|it| HumanBytes(a_second(it.bytes)).to_string()),
        line("fresh snapshots", &|it| HumanCount(it.snapshots).to_string()),
    ]
    .concat()
}

fn delays(report: &Report) -> String {
    let all = [
        ("a step, to editors", &report.editors.step_delay_ms),
        ("a step, to spectators", &report.spectators.step_delay_ms),
        ("an edit, to editors", &report.editors.edit_delay_ms),
        ("an edit, to spectators", &report.spectators.edit_delay_ms),
        ("joining", &report.join_delay_ms),
        ("fetching a new root", &report.fetch_delay_ms),
    ];
    let lines = all.into_iter().filter_map(|(name, delays)| {
        let &Delays { count, p50, p90, p99, max } = delays.as_ref()?;
        let times = [p50, p90, p99, max].map(|time| format!("{time:.1}"));
        Some(row(name, times.into_iter().chain([HumanCount(count).to_string()])))
    });
    let heading = row("delay in ms", ["p50", "p90", "p99", "max", "count"].map(String::from));
    [heading].into_iter().chain(lines).collect()
}

fn pace(report: &Report) -> Option<String> {
    let groups = [&report.editors, &report.spectators].into_iter().filter(|it| it.seated > 0);
    let got = groups.map(|group| group.steps_per_second).reduce(f64::min)?;
    let (speed, seconds) = (Some(report.speed).filter(|speed| *speed > 0)?, report.seconds);
    // The window's edges may cut off a step.
    let verdict = match got + 1.0 / seconds >= HELD * f64::from(speed) {
        true => "The speed was held",
        false if report.restarted => "A run that ends rests before the next",
        false => "THE SPEED WAS NOT HELD",
    };
    Some(format!("{verdict}: {got:.1} of {speed} steps a second."))
}

pub fn draw(report: &Report) -> String {
    let Report { seconds, cpu, editors, spectators, edits, in_step, errors, .. } = report;
    let bots = counted(editors.bots + spectators.bots, "bot");
    let mut lines = vec![rates(report), delays(report)];
    lines.extend(pace(report));
    if editors.bots > 0 {
        let (sent, acknowledged) = (counted(edits.sent, "edit"), HumanCount(edits.acknowledged));
        let rate = edits.per_second;
        lines.push(format!("{acknowledged} of {sent} acknowledged, {rate:.1} a second."));
    }
    lines.push(format!("{} of {bots} in step with the server.", HumanCount(*in_step as u64)));
    if report.unchecked > 0 {
        let unchecked = counted(report.unchecked as u64, "bot");
        lines.push(format!(
            "{unchecked} missed nothing, but had no newcomer's state to be checked by."
        ));
    }
    lines.push(match cpu {
        Some(cpu) => format!("Measured {seconds:.1} s; the bots took {:.0}% of a core.", cpu * 1e2),
        None => format!("Measured {seconds:.1} s."),
    });
    lines.push(if errors.is_empty() { "No errors." } else { "Errors:" }.into());
    let once = |(error, count): (&String, &u64)| format!("{count:>8} × {}", printable(error));
    lines.extend(errors.iter().map(once));
    lines.join("\n") + "\n"
}
