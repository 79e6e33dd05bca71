//! What clients have been shown of the runes' memory.

use std::{ops::Range, sync::Arc};

use crate::{
    model::{Name, RuneId},
    protocol::{Held, Memory, Step},
    sim::{Program, Shape},
};

struct Field {
    rune: RuneId,
    name: Name,
    /// Its owner's first word among those that are kept here.
    owner: usize,
    shape: Shape,
}

impl Field {
    fn values<'a>(&self, words: &'a [u16]) -> &'a [u16] {
        self.shape.values(&words[self.owner..])
    }

    fn held(&self, words: &[u16]) -> Held {
        Held::of(self.values(words), self.shape.length.is_some())
    }
}

#[derive(Clone, Default)]
pub struct Holdings {
    /// A memory's number is its index here.
    fields: Arc<[Field]>,
    /// Where the runes' memory lies in a state, and what was last there.
    range: Range<usize>,
    words: Vec<u16>,
}

impl Holdings {
    pub fn whole(&self) -> Vec<Memory> {
        let memory = |it: &Field| Memory(it.rune.clone(), it.name.clone(), it.held(&self.words));
        self.fields.iter().map(memory).collect()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    #[inline]
    pub fn advance(&mut self, state: &[u16], step: &mut Step) {
        let words = &state[self.range.clone()];
        if self.words == words {
            return;
        }
        let changed = |(_, it): &(u32, &Field)| it.values(words).iter().ne(it.values(&self.words));
        let fields = (0..).zip(&*self.fields).filter(changed);
        step.held.extend(fields.map(|(number, field)| (number, field.held(words))));
        self.words.copy_from_slice(words);
    }

    pub fn rebind(&mut self, program: &Program, state: &[u16], step: &mut Step) {
        let (before, range) = (self.whole(), program.rune_memory());
        let fields = program.runes.iter().flat_map(|rune| {
            program.instances[rune.instance].memory.fields.iter().map(|(name, shape)| Field {
                rune: rune.id.clone(),
                name: name.clone(),
                owner: rune.memory - range.start,
                shape: *shape,
            })
        });
        *self = Self { fields: fields.collect(), words: state[range.clone()].to_vec(), range };
        step.memories = Some(self.whole()).filter(|now| *now != before);
    }
}
