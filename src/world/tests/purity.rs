use std::sync::Arc;

use super::*;
use crate::{
    model::{Facing, Overlay},
    sim::{Program, Runner, Seeded, State},
    world::arbitrary::Arbitrary,
};

fn trace(runner: &mut Runner, seed: u64, steps: usize) -> Vec<(State, Vec<String>)> {
    let mut dice = Seeded::new(seed);
    let mut state = runner.begin(&mut dice, &mut ()).unwrap();
    let mut states = Vec::new();
    while states.len() < steps && state.outcome.is_none() {
        runner.step(&mut state, &mut dice, &mut ()).unwrap();
        states.push((state.clone(), runner.status(&state).unwrap()));
    }
    states
}

#[test]
fn runs_are_the_same_with_and_without_the_cache() {
    let world = World::base();
    let (mut cached_misses, mut bare_misses) = (0, 0);
    for seed in 0..24 {
        let mut arbitrary = Arbitrary::new(world.catalogue(), seed, 7, 1 + seed as u8 % 3);
        let level = world.read_level(&arbitrary.level(seed as usize % 6, seed % 4 != 0));
        let program =
            Arc::new(Program::new(world.board(&level, &Overlay::default()), &arbitrary.design(10)));
        let mut cached = Runner::new(program.clone());
        let (mut small, mut bare) =
            (Runner::with_cache(program.clone(), 60), Runner::with_cache(program, 0));
        let expected = trace(&mut bare, seed, 20);
        assert_eq!(trace(&mut cached, seed, 20), expected, "seed {seed}");
        assert_eq!(trace(&mut small, seed, 20), expected, "seed {seed}");
        (cached_misses, bare_misses) =
            (cached_misses + cached.misses(), bare_misses + bare.misses());
    }
    assert!(cached_misses * 4 < bare_misses, "{cached_misses} against {bare_misses}");
}

const LEVEL: &str = "map = '@ . .'\nplace = [{ kind = 'imp', at = [2, 0] }]";

/// Each hides a count somewhere, and would turn the imp on any call but the first.
#[test]
fn hidden_state_is_gone_by_the_next_call() {
    for (top, count) in [
        ("local n = 0", "n += 1"),
        ("n = 0", "n += 1"),
        ("local t = {}", "table.insert(t, 1) local n = #t"),
        ("local t = require('../lib/box')", "t.n += 1 local n = t.n"),
        ("local t = require('../lib/box')", "local n = t.count()"),
        (
            "local t = setmetatable({}, { n = 0 })",
            "getmetatable(t).n += 1 local n = getmetatable(t).n",
        ),
    ] {
        let library = "local n = 0 return { n = 0, count = function() n += 1 return n end }";
        let rule =
            creature(top, &format!("{count} self:roll(1000) if n > 1 then self:turn('left') end"));
        let world = World::base().with(&[(IMP, &rule), ("world/rules/lib/box.luau", library)]);
        for cache in [0, 1_000] {
            let states =
                trace(&mut Runner::with_cache(world.program(LEVEL, ""), cache), cache as u64, 8);
            assert!(
                states.iter().all(|(state, _)| state.actors[1].facing == Facing::East),
                "{count}"
            );
        }
    }
}

#[test]
fn whatever_outlasts_a_call_or_differs_between_calls_is_out_of_reach() {
    for (body, expected) in [
        ("math.n = 1", "readonly"),
        ("rawset(string, 'n', 1)", "readonly"),
        ("getmetatable('').n = 1", "readonly"),
        ("getmetatable('').__index.n = 1", "readonly"),
        ("getmetatable(self).n = 1", "attempt to index"),
        ("math.random()", "rules have no `math.random`"),
        ("os.clock()", "rules have no `os`"),
        ("gcinfo()", "rules have no `gcinfo`"),
        ("buffer.create(1)", "rules have no `buffer`"),
        ("pcall(error)", "rules have no `pcall`"),
        ("_G.n = 1", "rules have no `_G`"),
        ("getfenv(1).n = 1", "`getfenv` is not defined"),
        ("error(tostring({}) .. `{print}` .. ('%*'):format(self), 0)", ": tablefunctionuserdata /"),
    ] {
        let said = refusal(&[(IMP, &creature("", body))]);
        assert!(said.contains(expected), "{body}\n{said}");
    }
}

#[test]
fn a_rule_that_goes_two_ways_on_the_same_answers_is_an_error() {
    // Addresses decide the order of a table whose keys are tables.
    let body = "local ways = {}
        for sides = 2, 40 do ways[{}] = sides end
        for _, sides in ways do self:roll(sides) end";
    let said = refusal(&[(IMP, &creature("", body))]);
    assert!(said.contains("went two different ways"), "{said}");
}

#[test]
fn a_rule_that_fails_on_a_rare_path_gives_its_traceback() {
    let top = "local function check(age) if age == 9 then error('too old') end end";
    let world = World::base()
        .with(&[(IMP, &creature(top, "check(self.memory.age:get()) self.memory.age:add(1)"))]);
    let (mut runner, mut dice) = (Runner::new(world.program(LEVEL, "")), Seeded::new(0));
    let mut state = runner.begin(&mut dice, &mut ()).unwrap();
    let (step, fault) = (1..20)
        .find_map(|step| Some((step, runner.step(&mut state, &mut dice, &mut ()).err()?)))
        .unwrap();
    assert_eq!((step, fault.to_string()), (10, format!("{IMP}:1:1: too old")));
    assert_eq!(fault.help.unwrap(), format!("at {IMP}:1\nat {IMP}:4"));
}
