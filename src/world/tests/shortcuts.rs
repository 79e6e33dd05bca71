//! A whole step takes shortcuts: the survey, glances and truth tables. One operation at a time takes none.

use std::sync::Arc;

use super::*;
use crate::{
    model::{Cell, Facing, Outcome, Overlay},
    sim::{Program, Runner, Seeded, State, Witness},
    world::arbitrary::Arbitrary,
};

#[derive(Debug, Default, PartialEq)]
struct Heard(Vec<(&'static str, usize, u16)>);

impl Witness for Heard {
    fn shown(&mut self, rune: usize, lit: u16) {
        self.0.push(("shown", rune, lit));
    }

    fn fed(&mut self, rune: usize, lit: u16) {
        self.0.push(("fed", rune, lit));
    }

    fn fate(&mut self, wisp: u8, _: Cell, outcome: Outcome, _: &str) {
        self.0.push(("fate", wisp.into(), outcome as u16));
    }

    fn bump(&mut self, wisp: u8, toward: Facing) {
        self.0.push(("bump", wisp.into(), toward as u16));
    }
}

/// Takes steps both ways. Now and then the run goes back, as it does in a timeline, so that the
/// runner meets a state other than the one that it left.
fn compare(whole: &mut Runner, program: Arc<Program>, seed: u64) {
    whole.set_program(program.clone());
    let (mut plain, mut dice) = (Runner::new(program.clone()), Seeded::new(seed));
    let (mut state, mut earlier) = (plain.begin(&mut dice, &mut ()).unwrap(), State::default());
    for step in 0..120 {
        match step % 40 {
            _ if state.outcome.is_some() => state = plain.begin(&mut dice, &mut ()).unwrap(),
            5 => earlier = state.clone(),
            39 if !earlier.actors.is_empty() => state = earlier.clone(),
            _ => {}
        }
        let mut expected = (state.clone(), dice.clone(), Heard::default());
        for &operation in &program.operations {
            let (state, dice, heard) = &mut expected;
            while state.outcome.is_none() && !plain.perform(operation, state, dice, heard).unwrap()
            {
            }
        }
        let mut heard = Heard::default();
        whole.step(&mut state, &mut dice, &mut heard).unwrap();
        assert_eq!((state.clone(), dice.clone(), heard), expected, "seed {seed}, step {step}");
    }
}

/// One runner goes through them all, as a room's does through its edits.
fn compare_arbitrary(world: &World, seeds: u64, cache: usize) {
    let mut whole = Runner::with_cache(world.program("map = '@ .'", ""), cache);
    for seed in 0..seeds {
        let (side, wisps) = (5 + seed as u16 % 7, 1 + seed as u8 % 4);
        let mut arbitrary = Arbitrary::new(world.catalogue(), seed, side, wisps);
        let level = world.read_level(&arbitrary.level([0, 3, 30][seed as usize % 3], seed % 5 > 1));
        let board = world.board(&level, &Overlay::default());
        for runes in [40, 15] {
            compare(
                &mut whole,
                Arc::new(Program::new(board.clone(), &arbitrary.design(runes))),
                seed,
            );
        }
    }
}

#[test]
fn a_whole_step_goes_as_it_does_one_operation_at_a_time() {
    compare_arbitrary(&World::base(), 20, 50_000);
}

#[test]
fn a_cache_that_keeps_filling_changes_nothing() {
    compare_arbitrary(&World::base(), 2, 400);
}

/// Each does something that a shortcut has to leave alone, on only some of its paths.
const ODD_RUNES: [&str; 7] = [
    "inputs = { 'in' }, show = function(self) return self:lit('in') and self:chance(1, 2) end",
    "wisp = true, show = function(self)
        return self:chance(1, 2) and self.wisp:cell('ahead', 8):has('solid') and self:roll(9) > 7
    end",
    "wisp = true, show = function(self)
        return self.wisp:cell('east', 2):has('solid') ~= self.wisp:cell('behind', 9):has('solid')
    end",
    "wisp = true, show = function(self)
        local found = self.wisp:cell('ahead'):nearest({ 'wisp', 'gem' }, 2)
        return found ~= nil and found:has('wisp')
    end",
    "inputs = { 'in' }, memory = { n = { max = 2 } },
    show = function(self) return self:lit('in') == self.memory.n:is(1) end,
    take = function(self) self.memory.n:cycle(if self:lit('in') then self:roll(2) else 1) end",
    "inputs = { 'in' }, memory = { n = { max = 3, of = 'level' } },
    show = function(self) return self:lit('in') and self.level.memory.n:is(1) end,
    act = function(self) if self:lit('in') then self.level.memory.n:cycle() end end",
    "inputs = { 'in' }, wisp = true, act = function(self)
        if not self:lit('in') then return self.wisp:wish('right', false) end
        if self:chance(1, 20) then self.wisp:lose('Odd.') else self.wisp:cell():become('moss') end
    end",
];

#[test]
fn runes_that_fit_no_table_go_the_same_too() {
    let file = |(index, body)| {
        let text =
            format!("return {{ name = 'Odd', help = 'Odd.', icon = 'runes/and.svg', {body} }}");
        (format!("world/rules/runes/odd-{index}.luau"), text)
    };
    let files: Vec<_> = ODD_RUNES.iter().enumerate().map(file).collect();
    let files: Vec<_> = files.iter().map(|(path, text)| (&**path, &**text)).collect();
    compare_arbitrary(&World::base().with(&files), 12, 50_000);
}
