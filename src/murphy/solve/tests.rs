use std::{collections::HashMap, time::Duration};

use rand::{RngExt, SeedableRng};

use super::*;
use crate::murphy::{
    Budget, Progress,
    chain::{Chain, Target},
    graph::Graph,
};

const WON: i64 = -1;
const LOST: i64 = -2;
const BUDGET: Budget =
    Budget { states: usize::MAX, memory: 1 << 30, time: Duration::from_secs(600), threads: 1 };

fn parts(first: i64, mut next: impl FnMut(i64) -> Vec<(i64, f64)>) -> Parts {
    let (mut chain, mut names, mut numbers) = (Chain::default(), vec![i64::MIN], HashMap::new());
    while let Some(&name) = names.get(chain.explored()) {
        let mut edge = |(to, weight): (i64, f64)| {
            let to = match to {
                WON => Target::WON,
                LOST => Target::lost(Cell(0, 0)),
                _ => *numbers.entry(to).or_insert_with(|| {
                    names.push(to);
                    Target(names.len() as u32 - 1)
                }),
            };
            (to, Wide::from(weight))
        };
        let row = if name == i64::MIN { vec![(first, 1.0)] } else { next(name) };
        chain.push_row(&mut row.into_iter().map(&mut edge).collect::<Vec<_>>(), 2);
    }
    let graph = Graph::of(&chain);
    Parts::new(chain, graph, Vec::new())
}

#[track_caller]
fn check(parts: &Parts, won: f64, steps: f64) {
    let progress = Progress::default();
    let meter = Meter::new(&BUDGET, &progress);
    let fates = fates(parts, &meter);
    assert!(fates.error <= 5e-10 && fates.unknown.is_zero(), "{}", fates.error);
    assert!((fates.won.value() - won).abs() <= fates.error, "{:?} ± {}", fates.won, fates.error);
    assert!((fates.lost.value() - (1.0 - won)).abs() <= fates.error, "{:?}", fates.lost);
    let mean = mean_steps(parts, &meter).steps.unwrap().value();
    assert!((mean / steps - 1.0).abs() < 1e-9, "{mean}");
}

#[test]
fn the_die_of_knuth_and_yao() {
    let flips = [[1, 2], [3, 4], [5, 6], [1, WON], [LOST, LOST], [LOST, LOST], [2, LOST]];
    check(
        &parts(0, |state| flips[state as usize].map(|to| (to, 0.5)).into()),
        1.0 / 6.0,
        11.0 / 3.0,
    );
}

#[test]
fn craps() {
    let throw = |point: i64| {
        let next = |sum| match (point, sum) {
            (0, 7 | 11) => WON,
            (0, 2 | 3 | 12) | (_, 7) => LOST,
            (0, _) => sum,
            _ => {
                if sum == point {
                    WON
                } else {
                    point
                }
            }
        };
        (2..=12_i64).map(|sum| (next(sum), (6 - (sum - 7).abs()) as f64 / 36.0)).collect()
    };
    check(&parts(0, throw), 244.0 / 495.0, 557.0 / 165.0);
}

fn ruin(from: i64, goal: i64, up: f64) -> Parts {
    let end = |purse| {
        if purse == goal {
            WON
        } else if purse == 0 {
            LOST
        } else {
            purse
        }
    };
    parts(from, |purse| vec![(end(purse + 1), up), (end(purse - 1), 1.0 - up)])
}

#[test]
fn gamblers_ruin() {
    check(&ruin(5, 10, 0.4), 32.0 / 275.0, 211.0 / 11.0);
    check(&ruin(500, 2_000, 0.5), 0.25, 500.0 * 1_500.0);
}

#[test]
fn the_chain_of_haddad_and_monmege() {
    for size in [20, 100, 1_000] {
        let end = |state| {
            if state == 0 {
                WON
            } else if state == 2 * size {
                LOST
            } else {
                state
            }
        };
        let chain = parts(size, |state| match (state - size).signum() {
            0 => vec![(size - 1, 0.7), (size + 1, 0.3)],
            outwards => vec![(end(state + outwards), 0.5), (size, 0.5)],
        });
        check(&chain, 0.7, 3.0 * 2_f64.powi(size as i32 - 1) - 2.0);
    }
    assert_eq!(3 * (1 << 19) - 2, 1_572_862);
}

/// A well-mixed component, in which state 0 has a further edge.
fn tangle(
    seed: u64,
    size: i64,
    exit: f64,
    extra: (i64, f64),
) -> impl FnMut(i64) -> Vec<(i64, f64)> {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
    move |state| {
        let share = (1.0 - exit) / 3.0;
        let mut row = vec![(WON, exit), ((state + 1) % size, share)];
        row.extend([(); 2].map(|()| (random.random_range(0..size), share)));
        row.extend((state == 0).then_some(extra));
        row
    }
}

#[test]
fn the_bound_of_iteration_holds_however_early_it_stops() {
    let progress = Progress::default();
    let meter = Meter::new(&BUDGET, &progress);
    for seed in 0..6 {
        let parts = parts(0, tangle(seed, 120, 0.01, (LOST, 0.5)));
        let part = parts.all().next().unwrap();
        let mut given = vec![Wide::zero(); part.len()];
        given[0] = Wide::ONE;
        let exact =
            eliminate::solve(&part, Ask::Visits, &given, 1.0, usize::MAX, &meter).unwrap().unwrap();
        let mut errors = Vec::new();
        for sweeps in [3, 8, 14, 20, 400] {
            let solution = iterate::solve(&part, Ask::Visits, &given, 1e-10, sweeps, &meter).0;
            let Some(Solution { values, error, .. }) = solution else { continue };
            assert!(
                (values[0].value() - exact.values[0].value()).abs() * 0.5 <= error,
                "{seed} {sweeps}"
            );
            errors.push(error);
        }
        assert!(errors[0] > 1e-3 && errors[errors.len() - 1] <= 1e-10, "{errors:?}");
    }
}

#[test]
fn a_tiny_risk_deep_in_a_large_component_keeps_its_size() {
    let risk = |depth: i64| {
        let mut tangle = tangle(1, 200, 0.2, (1_000, 1e-3));
        let parts = parts(0, |state| match state - 1_000 {
            ..0 => tangle(state),
            step => vec![(if step == depth { LOST } else { state + 1 }, 1e-3), (1, 0.999)],
        });
        fates(&parts, &Meter::new(&BUDGET, &Progress::default())).lost.log10()
    };
    assert!((risk(5) - risk(45) - 120.0).abs() < 1e-3, "{} {}", risk(5), risk(45));
}

#[test]
fn a_rare_and_very_slow_pocket_counts_in_the_mean() {
    let mut tangle = tangle(1, 200, 0.2, (1_000, 1e-30));
    let parts = parts(0, |state| {
        if state < 1_000 { tangle(state) } else { vec![(2_001 - state, 1.0), (0, 1e-60)] }
    });
    let mean = mean_steps(&parts, &Meter::new(&BUDGET, &Progress::default())).steps.unwrap();
    assert!((mean.log10() - 30.0).abs() < 0.5, "{mean:?}");
}
