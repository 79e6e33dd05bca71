use std::{fs, path::Path};

use super::*;
use crate::{
    model::Outcome,
    sim::{Runner, Seeded},
};

/// Each run is what `runeloom run --seed` makes, which an integration test pins.
#[test]
fn over_many_seeds_runs_fit_the_independent_model() {
    const RUNS: u64 = 1_500;
    let cases = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap();
    let mut checked = 0;
    for case in cases.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        let read = |name| fs::read_to_string(case.join(name)).unwrap();
        let expected: serde_json::Value = serde_json::from_str(&read("expected.json")).unwrap();
        let mean = expected["mean_steps"].as_f64();
        if expected["endless"] != 0.0 || mean.is_some_and(|mean| mean > 1_000.0) {
            continue;
        }
        let design = read("design.toml").replace("[runes]", "");
        let mut runner = Runner::new(World::base().program(&read("level.toml"), &design));
        let (mut wins, mut lengths) = (0.0, Vec::new());
        for mut dice in (0..RUNS).map(Seeded::new) {
            let mut state = runner.begin(&mut dice, &mut ()).unwrap();
            let ends = |_: &u32| {
                runner.step(&mut state, &mut dice, &mut ()).is_ok() && state.outcome.is_some()
            };
            lengths.push(f64::from((1..10_000).find(ends).unwrap()));
            wins += f64::from(state.outcome == Some(Outcome::Won));
        }
        let (runs, won) = (RUNS as f64, expected["won"].as_f64().unwrap());
        assert!(
            (wins / runs - won).abs() <= 4.0 * (won * (1.0 - won) / runs).sqrt(),
            "{case:?}: {wins}"
        );
        if let Some(mean) = mean {
            let variance = lengths.iter().map(|steps| (steps - mean).powi(2)).sum::<f64>() / runs;
            let seen = lengths.iter().sum::<f64>() / runs;
            assert!((seen - mean).abs() <= 4.0 * (variance / runs).sqrt(), "{case:?}: {seen}");
        }
        checked += 1;
    }
    assert_eq!(checked, 9);
}
