//! A report in plain words. A risk is never rounded away.

use super::{Report, Sampled, Stop, Verdict};

pub fn summary(report: &Report) -> String {
    let mut sentences = vec![match report.verdict {
        Verdict::Certain => certain(report),
        Verdict::Risky => risky(report),
        Verdict::Hopeless => {
            match (report.shortest_loss.is_some(), report.bounds.endless.1 > 0.0) {
                (true, false) => "Never wins: every run is lost.",
                (false, _) => "Never wins: every run goes on for ever.",
                (true, true) => "Never wins: some runs are lost, and the rest go on for ever.",
            }
            .into()
        }
        Verdict::Unknown => match report.stopped {
            Some(Stop::Crowded) => {
                "This level is too crowded to prove, and has no gold star.".into()
            }
            Some(Stop::Fault) => "Not proved, because a rule failed.".into(),
            _ => format!(
                "Not proved: the budget of {} ran out at {}. {}",
                spent(report).unwrap_or("time"),
                counted(report.states.into(), "state"),
                between(report),
            ),
        },
    }];
    if let (Verdict::Certain, false, Some(limit)) = (report.verdict, report.gold, report.limit) {
        sentences.push(if report.is_too_slow() {
            let share = match (report.within_limit, report.bounds.within_limit) {
                (Some(0.0), _) => "no run wins".into(),
                (Some(..=f64::MIN_POSITIVE), _) => "hardly any run wins".into(),
                (Some(odds @ ..0.001), _) => format!("1 run in {} wins", number(-odds.log10())),
                (Some(odds), _) => format!("{} of runs win", percent(odds, f64::floor)),
                (None, bounds) => {
                    let most = bounds.map_or(1.0, |(_, most)| most);
                    format!("at most {} of runs win", percent(most, f64::ceil))
                }
            };
            let limit = counted(limit.into(), "step");
            format!("Too slow for gold: {share} within {limit}, and gold needs 99.9%.")
        } else {
            "No gold: it is not known to be quick enough.".into()
        });
    }
    if let Some(budget) = spent(report).filter(|_| report.verdict != Verdict::Unknown) {
        sentences.push(format!("The budget of {budget} ran out before every figure was reached."));
    }
    if let Some(Sampled { runs: runs @ 1.., won, lost, unfinished, .. }) = report.sampled {
        let were = if lost == 1 { "was" } else { "were" };
        let [won, lost, unfinished] = [won, lost, unfinished].map(|it| grouped(it.into()));
        sentences.push(format!(
            "Of {}, {won} won, {lost} {were} lost and {unfinished} didn't finish.",
            counted(runs.into(), "sampled run")
        ));
    }
    sentences.join(" ")
}

fn spent(report: &Report) -> Option<&'static str> {
    match report.stopped? {
        Stop::States => Some("states"),
        Stop::Memory => Some("memory"),
        Stop::Time => Some("time"),
        Stop::Fault | Stop::Crowded => None,
    }
}

fn certain(report: &Report) -> String {
    match (report.mean_steps, report.log10_mean_steps, report.worst_steps.map(f64::from)) {
        (Some(mean), _, Some(worst)) if (worst - mean).abs() < 1e-9 => {
            format!("Always wins, in {}.", counted(worst, "step"))
        }
        (_, Some(log), Some(worst)) => format!(
            "Always wins, in {} on average and {} at most.",
            plural(&number(log), "step"),
            grouped(worst)
        ),
        (_, Some(log), None) => {
            format!("Always wins, in {} on average.", plural(&number(log), "step"))
        }
        _ => "Always wins.".into(),
    }
}

fn risky(report: &Report) -> String {
    let how = match (report.shortest_loss.is_some(), report.bounds.endless.1 > 0.0) {
        (true, false) => "",
        (false, _) => ", by going on for ever",
        (true, true) => ", lost or going on for ever",
    };
    match (report.log10_won, report.log10_failure) {
        (_, Some(failure)) if failure < -1.0 => {
            format!("Fails 1 run in {}{how}.", number(-failure))
        }
        (Some(won), _) if won < -1.0 => {
            format!("Wins only 1 run in {}, and fails the rest{how}.", number(-won))
        }
        (Some(won), _) => format!(
            "Wins {} of runs, and fails the rest{how}.",
            percent(10_f64.powf(won), f64::round)
        ),
        _ => between(report),
    }
}

fn between(report: &Report) -> String {
    let (least, most) = report.bounds.won;
    let known = if report.shortest_loss.is_some() { "It can lose, and wins" } else { "It wins" };
    format!(
        "{known} between {} and {} of runs.",
        percent(least, f64::floor),
        percent(most, f64::ceil)
    )
}

fn percent(share: f64, round: fn(f64) -> f64) -> String {
    format!("{}%", round(share * 1_000.0) / 10.0)
}

fn counted(count: f64, noun: &str) -> String {
    plural(&grouped(count), noun)
}

fn plural(number: &str, noun: &str) -> String {
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// Ten to the power of `log`.
fn number(log: f64) -> String {
    if log < 1.0 {
        format!("{}", (10_f64.powf(log) * 10.0).round() / 10.0)
    } else if log < 12.5 {
        grouped(10_f64.powf(log).round())
    } else {
        // A mantissa that would round up to ten belongs to the next power.
        let power = (log + 0.002).floor();
        format!("{:.1} × 10^{power}", 10_f64.powf(log - power))
    }
}

fn grouped(whole: f64) -> String {
    let digits = format!("{whole:.0}").into_bytes();
    digits.rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::number;

    #[test]
    fn numbers_read_well_at_every_size() {
        let read = [9.5, 34.996, 1e6, 2.3058e18, 9.99e20].map(|value: f64| number(value.log10()));
        assert_eq!(read, ["9.5", "35", "1,000,000", "2.3 × 10^18", "1.0 × 10^21"]);
    }
}
