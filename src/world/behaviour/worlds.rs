//! Whole levels, played with their own designs.

use std::{collections::BTreeSet, sync::Arc};

use super::case::Run;
use crate::{
    model::{Design, Level, Outcome, Overlay},
    sim::{Program, Seeded},
    world::World,
};

const SEEDS: u64 = 24;

fn program(world: &World, level: &Level, design: &Design) -> Arc<Program> {
    let program = Program::new(world.board(level, &Overlay::default()), design);
    assert!(program.flaws.is_empty(), "{:?}", program.flaws);
    Arc::new(program)
}

/// Of [`SEEDS`] runs, how many are won within the level's limit.
fn wins(world: &World, level: &Level, design: &Design) -> u64 {
    let program = program(world, level, design);
    let is_won = |&seed: &u64| {
        let mut dice = Seeded::new(seed);
        let mut run = Run::begin(program.clone(), &mut dice);
        for _ in 0..level.limit.unwrap() {
            if run.state.outcome.is_none() {
                run.step(&mut dice);
            }
        }
        run.state.outcome == Some(Outcome::Won)
    };
    (0..SEEDS).filter(is_won).count() as u64
}

#[test]
fn each_level_of_crates_needs_more_than_the_one_before() {
    let world = World::in_repository("examples/crates");
    assert!(world.warnings().is_empty(), "{:?}", world.warnings());
    let mut naive = Design::default();
    for (id, level) in world.levels() {
        let solutions = world.solutions().iter().map(|it| it.read.as_ref().unwrap());
        let (_, solution) = solutions.into_iter().find(|(solved, _)| solved == id).unwrap();
        assert_eq!(wins(&world, level, &solution.design), SEEDS, "{id}");
        assert!(wins(&world, level, &naive) < SEEDS, "{id}");
        naive = solution.design.clone();
    }
}

#[test]
fn the_wisps_of_the_meadow_roam_and_last_and_never_stay_stuck() {
    const STEPS: usize = 6_000;
    const WHILE: usize = 100;
    let world = World::base();
    let (id, level) = world.levels().last().unwrap();
    assert!(&**id == "meadow" && level.sandbox);
    let mut dice = Seeded::new(1);
    let mut run = Run::begin(program(&world, level, &level.design), &mut dice);
    let (mut trails, mut lives) = ([const { Vec::new() }; 4], [1; 4]);
    for _ in 0..STEPS {
        run.step(&mut dice);
        trails.iter_mut().zip(&run.state.actors).for_each(|(trail, wisp)| trail.push(wisp.at));
        run.seen.gone.iter().for_each(|&number| lives[usize::from(number) - 1] += 1);
    }
    let cells = |trail: &[_]| BTreeSet::from_iter(trail).len();
    let least = |trail: &[_]| trail.chunks(WHILE).map(cells).min().unwrap();
    let found: Vec<_> =
        trails.iter().zip(lives).map(|(it, lives)| (cells(it), least(it), STEPS / lives)).collect();
    println!("cells seen, fewest in {WHILE} steps, mean life: {found:?}");
    assert!(found.iter().all(|&(all, least, life)| all > 800 && least >= 12 && life > 50));
}
