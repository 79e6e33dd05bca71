//! Takes a step in phases, on packed states: the wisps think and move, then each creature acts.
//!
//! A phase goes the same way wherever the other actors are, so long as they keep off the cells that
//! it looks at. So its ways are learnt once, from the real operations, and used for all such states.
//! It is only a cache, and the chain is the same without it.

use foldhash::HashMap;

use super::{
    Stop,
    batch::Batch,
    bits::Bits,
    branch::{Branch, Brancher, Halt, Span},
    budget::Meter,
    chain::Target,
    footprint::{Cells, Footprint},
    pack::{Packer, Poses},
    wide::Wide,
};
use crate::sim::{Operation, Presence, Program, State};

/// When it holds this many ways, it forgets them all.
const MAX_WAYS: usize = 150_000;
/// A step with more branches than this is taken whole, where they merge and are budgeted.
const MAX_BRANCHES: usize = 4_096;

#[derive(Clone, Copy)]
struct Way {
    /// The bits of the state that it flips.
    change: u128,
    end: Option<Target>,
    weight: Wide,
}

/// Some of the `ways`. With none, packed states can't follow the phase.
#[derive(Clone, Copy, Default)]
struct Habit {
    first: u32,
    count: u32,
    roundings: u32,
}

#[derive(Default)]
struct Situation {
    /// Those that the phase has looked at, in any company.
    cells: Cells,
    alone: Option<Habit>,
}

struct Phase {
    span: Span,
    has_wisps: bool,
    /// The actors that may be left out of a situation, and the bits of all else.
    bystanders: Vec<usize>,
    own_bits: u128,
    situations: HashMap<u128, Situation>,
    /// By a situation with the poses of the bystanders on its cells, and which those are.
    in_company: HashMap<(u128, u32), Habit>,
}

pub struct Habits<'a> {
    program: &'a Program,
    packer: &'a Packer,
    poses: Poses,
    phases: Vec<Phase>,
    ways: Vec<Way>,
    /// The branches before a phase, and after it.
    branches: [Vec<(u128, Wide)>; 2],
}

impl Phase {
    /// The key to `in_company`, which names nobody if the phase is left alone.
    #[inline]
    fn company(&self, state: u128, cells: &Cells, poses: Poses) -> (u128, u32) {
        let (mut bits, mut who) = (0, 0);
        for &actor in &self.bystanders {
            if cells.has(poses.cell_code(state, actor)) {
                (bits, who) = (bits | poses.mask(actor), who | 1 << actor);
            }
        }
        (state & (self.own_bits | u128::from(bits)), who)
    }

    #[inline]
    fn recall(&self, state: u128, poses: Poses) -> Option<Habit> {
        let situation = self.situations.get(&(state & self.own_bits))?;
        match self.company(state, &situation.cells, poses) {
            (_, 0) => situation.alone,
            company => self.in_company.get(&company).copied(),
        }
    }

    fn remember(&mut self, state: u128, cells: Cells, habit: Habit, poses: Poses) {
        let company = self.company(state, &cells, poses);
        let situation = self.situations.entry(state & self.own_bits).or_default();
        situation.cells = cells;
        match company {
            (_, 0) => situation.alone = Some(habit),
            _ => drop(self.in_company.insert(company, habit)),
        }
    }
}

impl<'a> Habits<'a> {
    /// None if there are no creatures to take turns, or too many for one word.
    pub fn new(program: &'a Program, packer: &'a Packer) -> Option<Self> {
        let (operations, wisps) = (&program.operations, program.board.wisps.len());
        let poses = packer.poses().filter(|poses| poses.count > wisps)?;
        let creatures = operations.iter().position(|&it| it == Operation::Creatures)?;
        let phase = |span: Span, creature: Option<usize>| {
            let tends = |it: &Operation| matches!(it, Operation::Mechanic { wisp: Some(_), .. });
            let has_wisps =
                creature.is_none() || operations[span.first..span.end].iter().any(tends);
            let others = if has_wisps { wisps } else { 0 }..poses.count;
            let bystanders: Vec<_> = others.filter(|&it| Some(it) != creature).collect();
            let own_bits = !bystanders.iter().map(|&it| u128::from(poses.mask(it))).sum::<u128>();
            let (situations, in_company) = Default::default();
            Phase { span, has_wisps, bystanders, own_bits, situations, in_company }
        };
        let turn = |creature: usize| {
            let (cursor, once) = ((creature - wisps) as u32, creature + 1 < poses.count);
            let end = if once { creatures + 1 } else { operations.len() };
            phase(Span { first: creatures, end, cursor, once }, Some(creature))
        };
        let thinking = phase(Span { first: 0, end: creatures, cursor: 0, once: false }, None);
        let phases = [thinking].into_iter().chain((wisps..poses.count).map(turn)).collect();
        Some(Self {
            program,
            packer,
            poses,
            phases,
            ways: Vec::new(),
            branches: Default::default(),
        })
    }

    /// Adds a state's edges to the open row. Gives false if its step must be taken whole instead.
    #[inline]
    pub fn step(
        &mut self,
        words: &[u64],
        brancher: &mut Brancher,
        batch: &mut Batch,
        meter: &Meter,
    ) -> Result<bool, Stop> {
        let Some(state) = Packer::usual(words) else { return Ok(false) };
        if self.ways.len() > MAX_WAYS {
            self.forget();
        }
        self.branches[0].clear();
        self.branches[0].push((state, Wide::ONE));
        for phase in 0..self.phases.len() {
            let (is_last, mut roundings) = (phase + 1 == self.phases.len(), 0);
            self.branches[1].clear();
            for index in 0..self.branches[0].len() {
                let (state, weight) = self.branches[0][index];
                let habit = match self.phases[phase].recall(state, self.poses) {
                    Some(habit) => habit,
                    None => self.learn(phase, state, brancher, meter)?,
                };
                if habit.count == 0 || (index + 1) * habit.count as usize > MAX_BRANCHES {
                    return Ok(false);
                }
                roundings = roundings.max(habit.roundings);
                for way in &self.ways[habit.first as usize..][..habit.count as usize] {
                    let (next, weight) = (state ^ way.change, weight * way.weight);
                    match way.end {
                        Some(end) => batch.push_end(end, weight),
                        None if is_last => {
                            let bits = Bits::of(next, &mut batch.shelf);
                            batch.push_state(bits, weight);
                        }
                        None => self.branches[1].push((next, weight)),
                    }
                }
            }
            batch.roundings += roundings + 1;
            self.branches.swap(0, 1);
        }
        Ok(true)
    }

    #[cold]
    fn forget(&mut self) {
        self.ways.clear();
        for phase in &mut self.phases {
            phase.situations.clear();
            phase.in_company.clear();
        }
    }

    #[inline(never)]
    fn learn(
        &mut self,
        phase: usize,
        state: u128,
        brancher: &mut Brancher,
        meter: &Meter,
    ) -> Result<Habit, Stop> {
        let (Self { program, packer, .. }, is_first) = (&*self, phase == 0);
        let Phase { span, has_wisps, own_bits, ref situations, .. } = self.phases[phase];
        let cells = situations.get(&(state & own_bits)).map(|it| it.cells).unwrap_or_default();
        let mut footprint =
            Footprint { board: &program.board, packer, has_wisps, cells, read_wishes: false };
        let fill = |it: &mut State| packer.unpack(program, &Bits::words_of(state), it);
        let branches = match brancher.perform(span, fill, &mut footprint, meter) {
            Err(Halt::Spent(stop)) => return Err(stop),
            // The whole step will tell whether the rule fails with the wishes that packing drops.
            Err(Halt::Fault(_)) => &[],
            Ok(_) if footprint.read_wishes && !is_first => &[],
            Ok(branches) => branches,
        };
        let cells = footprint.cells;
        let habit = self.add_ways(state, branches);
        if cells != Cells::ALL {
            self.phases[phase].remember(state, cells, habit, self.poses);
        }
        Ok(habit)
    }

    fn add_ways(&mut self, state: u128, branches: &[Branch]) -> Habit {
        let way = |branch: &Branch| {
            let (end, weight) = (branch.end(), branch.weight);
            let is_settled = |it| matches!(it, Presence::Here | Presence::Won);
            let next = match end {
                Some(_) => state,
                None if !branch.state.actors.iter().all(|it| is_settled(it.presence)) => None?,
                None => self.packer.pack_usual(&branch.state)?,
            };
            Some(Way { change: state ^ next, end, weight })
        };
        let first = self.ways.len();
        let Some(mut ways) = branches.iter().map(way).collect::<Option<Vec<_>>>() else {
            // It takes a place, so that habits with no ways are bounded too.
            self.ways.push(Way { change: 0, end: None, weight: Wide::ONE });
            return Habit::default();
        };
        ways.sort_by_key(|way| (way.end, way.change));
        for twins in ways.chunk_by(|a, b| (a.end, a.change) == (b.end, b.change)) {
            self.ways.push(Way { weight: twins.iter().map(|way| way.weight).sum(), ..twins[0] });
        }
        let count = self.ways.len() - first;
        let roundings = branches.iter().map(|branch| branch.roundings).max().unwrap_or(0);
        let roundings = roundings + (branches.len() - count) as u32;
        Habit { first: first as u32, count: count as u32, roundings }
    }
}
