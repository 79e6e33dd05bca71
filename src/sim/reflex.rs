//! Truth tables for the hooks of runes that mind only their inputs and their own memory.
//!
//! They are read off the decision trees, an entry at a time, and are only a cache of them.

use std::ops::Range;

use super::{program::Feed, trees::Trees, *};

/// The most entries in one table. A rune with more inputs and memory than that has none.
const MAX_TABLE: usize = 1_024;
/// An index past the end of any list, so that the test of bounds tells "none" as well.
pub(super) const NONE: u32 = u32::MAX;

/// What a hook does with one set of lit inputs and one value in its memory.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub(super) enum Reflex {
    Unknown,
    /// It asks or does more than a table can hold.
    Beyond,
    Known {
        /// The lit outputs of a `show`, or the wishes of another hook.
        bits: u16,
        memory: u16,
    },
}

/// The usual sorts of a rune's operation. The first four have tables.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// Shows by its inputs, and is done with them.
    Gate,
    /// Shows by its memory.
    Recall,
    /// Takes its inputs into its memory, and is done with them.
    Store,
    /// Makes wishes by its inputs, and is done with them.
    Urge,
    /// Shows with neither inputs nor memory.
    Sense,
    Other,
}

/// A rune's operation, with all that it needs in one place. What it lacks is [`NONE`].
pub(super) struct Nerve {
    pub form: Form,
    pub hook: Hook,
    pub last: bool,
    pub is_sink: bool,
    pub rune: u32,
    pub instance: u32,
    pub wisp: u32,
    /// Among the state's words.
    pub inputs: u32,
    pub memory: u32,
    /// Most runes feed just one other.
    pub first_feed: Feed,
    pub more_feeds: Range<u32>,
    table: u32,
    /// How many sets of lit inputs there are. A table has a row of them for each value in memory.
    row: u32,
}

pub(super) struct Reflexes {
    /// For the operations of runes, with which a program begins.
    pub nerves: Vec<Nerve>,
    /// Runes of one kind with the same settings share their tables.
    pub tables: Vec<Reflex>,
}

impl Reflexes {
    /// With at most `max_size` entries in all.
    pub fn new(program: &Program, max_size: usize) -> Self {
        let (mut nerves, mut tables) = (Vec::with_capacity(program.operations.len()), Vec::new());
        let mut firsts = vec![[NONE; 3]; program.instances.len()];
        for &operation in &program.operations {
            let Operation::Rune { rune, hook, last } = operation else { break };
            let nerve = nerves.push_mut(Nerve::new(program, rune, hook, last));
            if matches!(nerve.form, Form::Sense | Form::Other) {
                continue;
            }
            let first = &mut firsts[nerve.instance as usize][hook as usize];
            let register = program.instances[nerve.instance as usize].memory.fields.first();
            let size = register.map_or(1, |(_, it)| usize::from(it.max) + 1) * nerve.row as usize;
            if *first == NONE && size <= MAX_TABLE.min(max_size - tables.len()) {
                *first = tables.len() as u32;
                tables.resize(tables.len() + size, Reflex::Unknown);
            }
            nerve.table = *first;
            if nerve.table == NONE {
                nerve.form = Form::Other;
            }
        }
        Self { nerves, tables }
    }
}

impl Nerve {
    fn new(program: &Program, rune: usize, hook: Hook, last: bool) -> Self {
        let wired = &program.runes[rune];
        let Instance { rule, memory, .. } = &*program.instances[wired.instance];
        let kind = &program.board.book.catalogue.runes[rule.1];
        let is_unfed = wired.inputs.is_none();
        let form = match (hook == Hook::Show, &memory.fields[..], wired.wisp) {
            (true, [], _) if is_unfed => Form::Sense,
            (true, [], None) if last => Form::Gate,
            (false, [], Some(_)) if last => Form::Urge,
            (shows, [(_, Shape { length: None, .. })], None) => match shows {
                true if is_unfed || kind.delayed && !last => Form::Recall,
                false if last => Form::Store,
                _ => Form::Other,
            },
            _ => Form::Other,
        };
        let index = |index: Option<usize>| index.map_or(NONE, |index| index as u32);
        let first_feed = program.feeds[wired.feeds.clone()].first().copied();
        Self {
            form,
            hook,
            last,
            is_sink: wired.is_sink,
            rune: rune as u32,
            instance: wired.instance as u32,
            wisp: index(wired.wisp),
            inputs: index(wired.inputs.filter(|_| form != Form::Recall)),
            memory: index((memory.words > 0).then_some(wired.memory)),
            first_feed: first_feed.unwrap_or(Feed::new(0, 0, NONE)),
            more_feeds: wired.feeds.start as u32 + 1..wired.feeds.end as u32,
            table: NONE,
            row: 1 << kind.inputs.len(),
        }
    }

    #[inline(always)]
    fn entry(&self, inputs: u16, held: u16) -> usize {
        self.table as usize + usize::from(held) * self.row as usize + usize::from(inputs)
    }

    /// The bits and the memory that its table gives.
    #[inline(always)]
    pub fn look_up(&self, tables: &[Reflex], inputs: u16, held: u16) -> Option<(u16, u16)> {
        match *tables.get(self.entry(inputs, held))? {
            Reflex::Known { bits, memory } => Some((bits, memory)),
            _ => None,
        }
    }

    /// Fills in the entry for these words, if the tree has grown that far.
    #[inline(never)]
    pub fn learn(&self, tables: &mut [Reflex], trees: &Trees, words: &[u16]) {
        let read = |word: u32| words.get(word as usize).copied().unwrap_or(0);
        let (inputs, held) = (read(self.inputs), read(self.memory));
        if let Some(entry @ Reflex::Unknown) = tables.get_mut(self.entry(inputs, held)) {
            *entry = read_off(trees, self.instance as usize, self.hook, inputs, held);
        }
    }
}

fn read_off(trees: &Trees, instance: usize, hook: Hook, inputs: u16, held: u16) -> Reflex {
    let mut is_beyond = false;
    let leaf = trees.recall(instance, hook, |question| match *question {
        Question::Lit { input } => Some(inputs >> input & 1),
        Question::Read { address } if address.owner == Owner::Own => Some(held),
        Question::Between { address, least, most } if address.owner == Owner::Own => {
            Some((least..=most).contains(&held).into())
        }
        _ => {
            is_beyond = true;
            None
        }
    });
    let Some(leaf) = leaf else { return if is_beyond { Reflex::Beyond } else { Reflex::Unknown } };
    let (mut bits, mut memory) = (leaf.lit, [held]);
    for effect in &leaf.effects {
        match *effect {
            // No question has found an actor, so it is the rune's own wisp.
            Effect::Wish { wish, on: true, .. } => bits |= 1 << wish,
            Effect::Write { address, change } if address.owner == Owner::Own => {
                address.shape.change(&mut memory, change);
            }
            _ => return Reflex::Beyond,
        }
    }
    Reflex::Known { bits, memory: memory[0] }
}
