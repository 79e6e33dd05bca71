//! A state between two steps as a few bits. Equal states, and only those, have equal bits.

use super::bits::{Bits, Reader, Writer};
use crate::{
    model::{Cell, Facing},
    sim::{Actor, Ground, Patch, Presence, Program, State},
};

/// An actor's facing, and whether it has won.
const BEARING_BITS: u32 = 4;
const WON: u64 = 8;

pub struct Packer {
    /// The breed and origin of each actor of the first state, which most states share.
    usual: Vec<(u16, u16)>,
    /// The words before the creatures' that can be other than zero between steps.
    live: Vec<usize>,
    creature_words: usize,
    row_bits: u32,
    cell_bits: u32,
}

/// Where the usual actors are in a packed state.
#[derive(Clone, Copy)]
pub struct Poses {
    pub count: usize,
    width: usize,
}

impl Poses {
    #[inline]
    pub fn mask(self, actor: usize) -> u64 {
        ((1 << self.width) - 1) << (1 + actor * self.width)
    }

    #[inline]
    pub fn cell_code(self, state: u128, actor: usize) -> u64 {
        (state as u64 >> (1 + actor * self.width) & ((1 << self.width) - 1)) >> BEARING_BITS
    }
}

impl Packer {
    pub fn new(program: &Program, first: &State) -> Self {
        let bits = |count: u16| count.next_power_of_two().ilog2();
        Self {
            usual: first.actors.iter().map(|actor| (actor.breed, actor.origin)).collect(),
            live: program.live_words(),
            creature_words: program.signals.end,
            row_bits: bits(program.board.height),
            cell_bits: bits(program.board.height) + bits(program.board.width),
        }
    }

    #[inline]
    pub fn code(&self, at: Cell) -> u64 {
        u64::from(at.0) << self.row_bits | u64::from(at.1)
    }

    #[inline]
    fn cell(&self, code: u64) -> Cell {
        Cell((code >> self.row_bits) as u16, (code & ((1 << self.row_bits) - 1)) as u16)
    }

    #[inline]
    fn pose(&self, actor: &Actor) -> u64 {
        let won = WON * u64::from(actor.presence == Presence::Won);
        self.code(actor.at) << BEARING_BITS | won | actor.facing as u64
    }

    /// Long bits go on `shelf`.
    #[inline]
    pub fn pack(&self, state: &State, shelf: &mut Vec<u64>) -> Bits {
        let mut writer = Writer::new(shelf);
        let cast = || state.actors.iter().map(|actor| (actor.breed, actor.origin));
        let is_usual = cast().eq(self.usual.iter().copied());
        writer.put(is_usual.into(), 1);
        if !is_usual {
            writer.number(state.actors.len() as u32);
            cast().flat_map(<[u16; 2]>::from).for_each(|it| writer.number(it.into()));
        }
        for actor in &state.actors {
            writer.put(self.pose(actor), self.cell_bits + BEARING_BITS);
        }
        self.live.iter().for_each(|&word| writer.number(state.words[word].into()));
        state.words[self.creature_words..].iter().for_each(|&word| writer.number(word.into()));
        writer.number(state.patches.len() as u32);
        for &Patch { at, ground, marks } in &state.patches {
            writer.put(self.code(at), self.cell_bits);
            [ground.kind, ground.settings, marks].iter().for_each(|&it| writer.number(it.into()));
        }
        writer.finish()
    }

    /// A packed state as one number, if it fits and has the usual actors.
    #[inline]
    pub fn usual(words: &[u64]) -> Option<u128> {
        match *words {
            [low] => Some(low.into()),
            [low, high] => Some(u128::from(high) << 64 | u128::from(low)),
            _ => None,
        }
        .filter(|bits| bits & 1 == 1)
    }

    pub fn pack_usual(&self, state: &State) -> Option<u128> {
        let mut shelf = Vec::new();
        Self::usual(self.pack(state, &mut shelf).words(&shelf))
    }

    /// None unless they all lie in the first word.
    pub fn poses(&self) -> Option<Poses> {
        let (count, width) = (self.usual.len(), (self.cell_bits + BEARING_BITS) as usize);
        (count * width < 64).then_some(Poses { count, width })
    }

    pub fn unpack(&self, program: &Program, words: &[u64], state: &mut State) {
        let mut reader = Reader::new(words);
        let actor = |(breed, origin)| {
            let (at, facing, presence) = (Cell(0, 0), Facing::East, Presence::Here);
            Actor { at, facing, presence, breed, origin, wishes: 0 }
        };
        state.actors.clear();
        if reader.take(1) == 1 {
            state.actors.extend(self.usual.iter().copied().map(actor));
        } else {
            for _ in 0..reader.number() {
                state.actors.push(actor((reader.number() as u16, reader.number() as u16)));
            }
        }
        for actor in &mut state.actors {
            let pose = reader.take(self.cell_bits + BEARING_BITS);
            actor.at = self.cell(pose >> BEARING_BITS);
            actor.facing = Facing::ALL[(pose % WON) as usize];
            actor.presence = if pose & WON == 0 { Presence::Here } else { Presence::Won };
        }
        state.words.clear();
        state.words.resize(program.creature_memory(state.actors.len()), 0);
        for word in self.live.iter().copied().chain(self.creature_words..state.words.len()) {
            state.words[word] = reader.number() as u16;
        }
        state.patches.clear();
        for _ in 0..reader.number() {
            let at = self.cell(reader.take(self.cell_bits));
            let [kind, settings, marks] = [(); 3].map(|()| reader.number() as u16);
            state.patches.push(Patch { at, ground: Ground { kind, settings }, marks });
        }
        (state.outcome, state.cursor) = (None, 0);
    }
}
