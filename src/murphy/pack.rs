//! A state between two steps as a few bytes. Equal states, and only those, have equal bytes.

use crate::{
    model::{Cell, Facing},
    sim::{Actor, Ground, Patch, Presence, Program, State},
};

/// On an actor's last byte: it has won.
const WON: u8 = 8;
/// On an actor's last byte: its breed and origin follow, as they aren't the board's next.
const UNUSUAL: u8 = 16;

pub struct Packer {
    /// The breed and origin of each actor of the first state, which most states share.
    usual: Vec<(u16, u16)>,
    /// The words before the creatures' that can be other than zero between steps.
    live: Vec<usize>,
    creature_words: usize,
}

#[inline]
fn put(bytes: &mut Vec<u8>, number: u16) {
    if number < u8::MAX.into() {
        bytes.push(number as u8);
    } else {
        bytes.extend([u8::MAX, (number >> 8) as u8, number as u8]);
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    #[inline]
    fn byte(&mut self) -> u8 {
        *self.0.split_off_first().expect("these bytes were packed here")
    }

    #[inline]
    fn number(&mut self) -> u16 {
        match self.byte() {
            u8::MAX => u16::from_be_bytes([self.byte(), self.byte()]),
            byte => byte.into(),
        }
    }

    #[inline]
    fn cell(&mut self) -> Cell {
        Cell(self.byte().into(), self.byte().into())
    }
}

impl Packer {
    pub fn new(program: &Program, first: &State) -> Self {
        Self {
            usual: first.actors.iter().map(|actor| (actor.breed, actor.origin)).collect(),
            live: program.live_words(),
            creature_words: program.signals.end,
        }
    }

    #[inline]
    pub fn pack(&self, state: &State, bytes: &mut Vec<u8>) {
        put(bytes, state.actors.len() as u16);
        for (index, actor) in state.actors.iter().enumerate() {
            let unusual = self.usual.get(index) != Some(&(actor.breed, actor.origin));
            let flags =
                WON * u8::from(actor.presence == Presence::Won) + UNUSUAL * u8::from(unusual);
            bytes.extend_from_slice(&[
                actor.at.0 as u8,
                actor.at.1 as u8,
                actor.facing as u8 | flags,
            ]);
            if unusual {
                put(bytes, actor.breed);
                put(bytes, actor.origin);
            }
        }
        self.live.iter().for_each(|&word| put(bytes, state.words[word]));
        state.words[self.creature_words..].iter().for_each(|&word| put(bytes, word));
        for Patch { at, ground, marks } in &state.patches {
            bytes.extend([at.0 as u8, at.1 as u8]);
            [ground.kind, ground.settings, *marks].into_iter().for_each(|it| put(bytes, it));
        }
    }

    pub fn unpack(&self, program: &Program, bytes: &[u8], state: &mut State) {
        let mut reader = Reader(bytes);
        state.actors.clear();
        for index in 0..usize::from(reader.number()) {
            let (at, flags) = (reader.cell(), reader.byte());
            let (breed, origin) = if flags & UNUSUAL == 0 {
                self.usual[index]
            } else {
                (reader.number(), reader.number())
            };
            let presence = if flags & WON == 0 { Presence::Here } else { Presence::Won };
            let facing = Facing::ALL[usize::from(flags & 7)];
            state.actors.push(Actor { at, facing, presence, breed, origin, wishes: 0 });
        }
        state.words.clear();
        state.words.resize(program.creature_memory(state.actors.len()), 0);
        for word in self.live.iter().copied().chain(self.creature_words..state.words.len()) {
            state.words[word] = reader.number();
        }
        state.patches.clear();
        while !reader.0.is_empty() {
            let (at, ground) =
                (reader.cell(), Ground { kind: reader.number(), settings: reader.number() });
            state.patches.push(Patch { at, ground, marks: reader.number() });
        }
        (state.outcome, state.cursor) = (None, 0);
    }
}
