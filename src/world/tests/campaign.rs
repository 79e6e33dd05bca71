//! No level of the campaign falls to a design that lacks its idea.
//!
//! Designs are judged by what they do. That a level doesn't allow one of their runes is no excuse.

use std::{sync::Arc, time::Duration};

use super::*;
use crate::{
    model::{Design, Level, Outcome, Overlay, RuneId, Thread, Value},
    murphy::{Budget, Progress, Verdict, prove},
    sim::{Program, Runner, Seeded},
};

const BUDGET: Budget =
    Budget { states: 1_000_000, memory: 1 << 30, time: Duration::from_secs(600), threads: 1 };
const TRIAL_RUNS: u64 = 4;
const TRIAL_STEPS: u32 = 200;

const ALWAYS_MOVE: &str = "on = { kind = 'spark' }\ngo = { kind = 'move', in = 'on' }\n";

fn campaign(world: &World) -> Vec<(&str, &Level)> {
    let levels = world.levels().filter(|(_, level)| level.chapter.is_some());
    levels.map(|(id, level)| (&**id, level)).collect()
}

/// One lost run shows that a design is not certain, and costs far less than a proof.
fn is_seen_to_lose(program: &Arc<Program>) -> bool {
    let mut runner = Runner::new(program.clone());
    (0..TRIAL_RUNS).map(Seeded::new).any(|mut dice| {
        let mut state = runner.begin(&mut dice, &mut ()).unwrap();
        let outcome = (0..TRIAL_STEPS).find_map(|_| {
            runner.step(&mut state, &mut dice, &mut ()).unwrap();
            state.outcome
        });
        outcome == Some(Outcome::Lost)
    })
}

/// Gives each wisp its own copy of a design for one, since an idle wisp would fail it trivially.
fn for_each_wisp(world: &World, design: &Design, wisps: &[u8]) -> Design {
    let is_for_a_team = design.runes.values().any(|rune| rune.settings.contains_key("wisp"));
    if is_for_a_team {
        return design.clone();
    }
    let mut copies = Design::default();
    for &wisp in wisps {
        let own = |id: &RuneId| -> RuneId { format!("{id}-{wisp}").parse().unwrap() };
        for (id, rune) in &design.runes {
            let mut rune = rune.clone();
            let mut kinds = world.catalogue().runes.iter().map(|it| &it.kind);
            let kind = kinds.find(|kind| kind.id == rune.kind).unwrap();
            if let Some(setting) = kind.setting("wisp") {
                rune.settings.insert(setting.id.clone(), Value::Number(wisp.into()));
            }
            copies.runes.insert(own(id), rune);
        }
        let copy = |it: &Thread| Thread { from: own(&it.from), to: own(&it.to), ..it.clone() };
        copies.threads.extend(design.threads.iter().map(copy));
    }
    copies
}

/// Either answer is proved: a proof that falls short fails the test.
fn earns_gold(world: &World, level: &Level, design: &Design) -> bool {
    let board = world.board(level, &Overlay::default());
    let design = for_each_wisp(world, design, &board.wisps);
    let program = Arc::new(Program::new(board, &design));
    assert!(program.faults().next().is_none(), "a rune can't work in {}", level.name);
    if is_seen_to_lose(&program) {
        return false;
    }
    let report = prove(&program, level, &BUDGET, &Progress::default()).report;
    let is_proved = report.verdict != Verdict::Unknown && report.stopped.is_none();
    assert!(is_proved, "{}: {}", level.name, report.summary);
    report.gold
}

fn levels_gilded_by(runes: &str) -> Vec<String> {
    let world = World::base();
    let design = world.read_design(runes);
    let levels = campaign(&world).into_iter();
    levels.filter(|(_, level)| earns_gold(&world, level, &design)).map(|it| it.0.into()).collect()
}

/// Keeps one hand on whatever has one of `tags`.
fn follower(hand: &str, other_hand: &str, tags: &[&str]) -> String {
    let eyes = |name: &str, look: &str| -> (String, Vec<String>) {
        let eye =
            |tag| format!("{name}-{tag} = {{ kind = 'eye', look = '{look}', for = '{tag}' }}\n");
        (tags.iter().map(eye).collect(), tags.iter().map(|tag| format!("{name}-{tag}")).collect())
    };
    let (side_eyes, side) = eyes("side", &format!("ahead-{hand}"));
    let (front_eyes, front) = eyes("front", "ahead");
    format!(
        "{side_eyes}{front_eyes}
        gap = {{ kind = 'not', in = {side:?} }}
        corner = {{ kind = 'and', a = {side:?}, b = {front:?} }}
        free = {{ kind = 'not', in = 'corner' }}
        go = {{ kind = 'move', in = 'free' }}
        towards = {{ kind = '{hand}', in = 'gap' }}
        away = {{ kind = '{other_hand}', in = 'corner' }}"
    )
}

/// Each pair of a level and an earlier one whose solution earns gold on it.
fn repeats(world: &World) -> Vec<(&str, &str)> {
    let levels = campaign(world);
    let mut found = Vec::new();
    for (solved, file) in world.solutions().iter().map(|it| it.read.as_ref().unwrap()) {
        let later = levels.iter().skip_while(|(id, _)| *id != &**solved).skip(1);
        let gilded = later.filter(|(_, level)| earns_gold(world, level, &file.design));
        found.extend(gilded.map(|(id, _)| (*id, &**solved)));
    }
    found
}

#[test]
fn every_level_has_words_a_limit_a_par_and_a_solution() {
    let world = World::base();
    let levels = campaign(&world);
    for (id, level) in &levels {
        assert!(!level.goal.is_empty() && level.hints.len() >= 2, "{id}");
        assert!(level.limit.and(level.par.runes).and(level.par.steps).is_some(), "{id}");
        let mut solved = world.solutions().iter().map(|it| &it.read.as_ref().unwrap().0);
        assert!(solved.any(|it| &**it == *id), "{id}");
    }
    let wisps = |level| world.board(level, &Overlay::default()).wisps.len();
    assert!(levels.len() >= 24);
    assert!(levels.iter().filter(|(_, level)| wisps(level) > 1).count() >= 4);
}

#[test]
fn always_moving_earns_gold_only_on_the_first_level() {
    assert_eq!(levels_gilded_by(ALWAYS_MOVE), ["first-light"]);
}

#[test]
fn the_design_that_the_causeways_tutorial_dictates_wins_only_by_luck() {
    let world = World::base();
    let (_, level) = campaign(&world).into_iter().find(|(id, _)| *id == "causeway").unwrap();
    let turn = "wet = { kind = 'eye', for = 'deadly' }\nturn = { kind = 'right', in = 'wet' }";
    let design = world.read_design(&format!("{ALWAYS_MOVE}{turn}"));
    let program = Arc::new(Program::new(world.board(level, &Overlay::default()), &design));
    let report = prove(&program, level, &BUDGET, &Progress::default()).report;
    assert_eq!(report.verdict, Verdict::Risky, "{}", report.summary);
}

#[test]
fn a_sample_deal_has_the_wisp_first_and_one_whole_variant() {
    let world = World::base();
    let (_, level) = campaign(&world).into_iter().find(|(id, _)| *id == "causeway").unwrap();
    let deal = level.sample_deal();
    let kinds: Vec<_> = deal.iter().map(|(kind, _)| &**kind).collect();
    assert_eq!(kinds, [["wisp"].as_slice(), &["moss"; 10]].concat());
}

#[test]
fn a_random_walk_earns_gold_only_where_chance_is_taught() {
    let turns = "heads = { kind = 'chance' }\nleft = { kind = 'left', in = 'heads' }
        tails = { kind = 'chance' }\nright = { kind = 'right', in = 'tails' }";
    assert_eq!(levels_gilded_by(&format!("{ALWAYS_MOVE}{turns}")), ["blind-luck"]);
}

#[test]
fn following_a_wall_earns_gold_only_in_the_maze() {
    for (hand, other) in [("left", "right"), ("right", "left")] {
        assert_eq!(levels_gilded_by(&follower(hand, other, &["solid"])), ["hedge-maze"]);
    }
}

/// The first chapter's levels are single paths, where keeping to the path is the lesson.
#[test]
fn following_shores_as_well_adds_only_the_first_chapter() {
    for (hand, other) in [("left", "right"), ("right", "left")] {
        assert_eq!(
            levels_gilded_by(&follower(hand, other, &["solid", "deadly"])),
            ["first-light", "the-bend", "causeway", "hedge-maze"]
        );
    }
}

#[test]
fn no_solution_earns_gold_on_a_later_level() {
    assert_eq!(repeats(&World::base()), []);
}

#[test]
fn a_level_with_no_idea_of_its_own_is_caught() {
    let encore = "chapter = 'Encore'\norder = 9000\nallow = ['clock']\nmap = '''\n@ . X\n@ . X'''";
    let base = World::base();
    let others = base.solutions().iter().filter(|it| !it.path.ends_with("/first-light.toml"));
    let mut changes: Vec<_> = others.map(|it| (&*it.path, "")).collect();
    changes.push(("world/levels/encore.toml", encore));
    assert_eq!(repeats(&base.with(&changes)), [("encore", "first-light")]);
}
