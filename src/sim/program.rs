//! A step, compiled for one board and one design into a list of operations.

use std::{ops::Range, sync::Arc};

use foldhash::HashMap;

use super::{wiring::Wiring, *};
use crate::model::{Design, Flaw, FlawKind, RuneId};

/// A state's words are the board's memory, the runes' memory, the signals, then creatures' memory.
#[derive(Clone)]
pub struct Program {
    pub board: Arc<Board>,
    /// The board's, then the runes'.
    pub instances: Vec<Arc<Instance>>,
    /// The runes that take part.
    pub runes: Vec<Wired>,
    pub flaws: Vec<Flaw>,
    pub operations: Vec<Operation>,
    /// A word for each rune with threads coming in. All are zero between steps.
    pub signals: Range<usize>,
    pub(super) feeds: Vec<Feed>,
}

#[derive(Clone, Debug)]
pub struct Wired {
    pub id: RuneId,
    pub instance: usize,
    /// The first word of its memory.
    pub memory: usize,
    /// The runes whose threads come in.
    pub sources: Vec<usize>,
    pub(super) wisp: Option<usize>,
    /// It has no outputs.
    pub(super) is_sink: bool,
    /// The word with a bit for each of its lit inputs.
    pub(super) inputs: Option<usize>,
    pub(super) feeds: Range<usize>,
}

/// A thread: a lit output sets an input's bit in a signal word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Feed {
    output: u16,
    /// From the output's bit to the input's. Unlike a test, a rotation can't be mispredicted.
    rotation: u16,
    word: u32,
}

impl Feed {
    pub fn new(output: usize, input: usize, word: u32) -> Self {
        Self { output: 1 << output, rotation: (MAX_FLAGS + input - output) as u16, word }
    }

    #[inline(always)]
    fn carried(self, lit: u16) -> u16 {
        (lit & self.output).rotate_left(self.rotation.into())
    }

    /// Does nothing if there is no such word.
    #[inline(always)]
    pub fn pass(self, lit: u16, words: &mut [u16]) {
        if let Some(word) = words.get_mut(self.word as usize) {
            *word |= self.carried(lit);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// If it is the rune's `last`, its inputs are forgotten afterwards.
    Rune {
        rune: usize,
        hook: Hook,
        last: bool,
    },
    Mechanic {
        mechanic: usize,
        hook: Hook,
        wisp: Option<usize>,
    },
    /// Repeats, a creature at a time.
    Creatures,
    /// Repeats, a cell at a time.
    Tiles,
    Finish,
}

impl Program {
    pub fn new(board: Arc<Board>, design: &Design) -> Self {
        let wiring = Wiring::new(&board, design);
        let words = board.wisp_memory(board.wisps.len());
        let mut program = Self {
            instances: board.instances.clone(),
            runes: Vec::new(),
            flaws: Vec::new(),
            operations: Vec::new(),
            signals: words..words,
            feeds: Vec::new(),
            board,
        };
        let places = program.add_runes(&wiring);
        program.add_threads(&wiring, &places);
        program.add_thinking(&wiring, &places);
        program.add_the_rest();
        Self { flaws: wiring.flaws, ..program }
    }

    /// The flaws that nobody chose.
    pub fn faults(&self) -> impl Iterator<Item = &Flaw> {
        self.flaws.iter().filter(|flaw| flaw.kind != FlawKind::Muted)
    }

    /// Gives each stone's index among the runes that take part.
    fn add_runes(&mut self, wiring: &Wiring) -> Vec<Option<usize>> {
        let mut known = HashMap::default();
        let mut words = self.signals.start;
        let mut places = Vec::new();
        for stone in &wiring.stones {
            places.push(stone.as_ref().map(|_| self.runes.len()));
            let Some(stone) = stone else { continue };
            let key = (stone.instance.rule, &stone.instance.settings);
            let instance = *known.entry(key).or_insert_with(|| {
                self.instances.push(Arc::new(stone.instance.clone()));
                self.instances.len() - 1
            });
            self.runes.push(Wired {
                id: stone.id.clone(),
                instance,
                memory: words,
                sources: Vec::new(),
                wisp: stone.wisp,
                is_sink: self.board.book.catalogue.runes[stone.instance.rule.1].outputs.is_empty(),
                inputs: None,
                feeds: 0..0,
            });
            words += stone.instance.memory.words;
        }
        self.signals = words..words;
        places
    }

    fn add_threads(&mut self, wiring: &Wiring, places: &[Option<usize>]) {
        let mut feeds = vec![Vec::new(); self.runes.len()];
        for (rune, stone) in wiring.stones.iter().flatten().enumerate() {
            let hooks = self.traits(rune).hooks;
            let shows_its_inputs = hooks.has(Hook::Show) && !stone.delayed;
            if !(shows_its_inputs || hooks.has(Hook::Take) || hooks.has(Hook::Act)) {
                continue;
            }
            for source in &stone.sources {
                let Some(from) = places[source.stone] else { continue };
                let word = *self.runes[rune].inputs.get_or_insert(self.signals.end);
                self.signals.end = word + 1;
                feeds[from].push(Feed::new(source.output, source.input, word as u32));
                self.runes[rune].sources.push(from);
            }
        }
        for (rune, feeds) in self.runes.iter_mut().zip(feeds) {
            rune.feeds = self.feeds.len()..self.feeds.len() + feeds.len();
            self.feeds.extend(feeds);
        }
    }

    fn add_thinking(&mut self, wiring: &Wiring, places: &[Option<usize>]) {
        let thinking =
            wiring.order.iter().filter_map(|&(stone, hook)| Some((places[stone]?, hook)));
        for (rune, hook) in thinking.chain((0..self.runes.len()).map(|rune| (rune, Hook::Act))) {
            let hooks = self.traits(rune).hooks;
            if hooks.has(hook) {
                let last =
                    Class::Rune.hooks().iter().rfind(|hook| hooks.has(**hook)) == Some(&hook);
                self.operations.push(Operation::Rune { rune, hook, last });
            }
        }
    }

    fn add_the_rest(&mut self) {
        let board = &*self.board;
        let mechanics = |hook, wisp| {
            let all = board.mechanics.iter().enumerate();
            all.filter(move |(_, mechanic)| mechanic.hooks.has(hook))
                .map(move |(mechanic, _)| Operation::Mechanic { mechanic, hook, wisp })
        };
        let for_wisps =
            |hook| (0..board.wisps.len()).flat_map(move |wisp| mechanics(hook, Some(wisp)));
        self.operations.extend(for_wisps(Hook::Steer));
        self.operations.extend([Operation::Creatures, Operation::Tiles]);
        self.operations.extend(mechanics(Hook::Settle, None).chain(for_wisps(Hook::Tend)));
        self.operations.push(Operation::Finish);
    }

    /// The same, without the operations of runes that can't influence an action.
    pub fn effective(&self) -> Self {
        let acts = |traits: &Traits| traits.wishes != 0 || traits.hooks.has(Hook::Act);
        let mut waiting: Vec<_> =
            (0..self.runes.len()).filter(|&it| acts(self.traits(it))).collect();
        let mut counts = vec![false; self.runes.len()];
        while let Some(rune) = waiting.pop() {
            if !std::mem::replace(&mut counts[rune], true) {
                waiting.extend(&self.runes[rune].sources);
            }
        }
        let mut program = self.clone();
        program
            .operations
            .retain(|it| !matches!(it, Operation::Rune { rune, .. } if !counts[*rune]));
        let mut is_read = vec![false; self.signals.end];
        for (rune, _) in self.runes.iter().zip(&counts).filter(|(_, counts)| **counts) {
            rune.inputs.into_iter().for_each(|word| is_read[word] = true);
        }
        program
            .feeds
            .iter_mut()
            .for_each(|feed| feed.output *= u16::from(is_read[feed.word as usize]));
        program
    }

    /// The words before the creatures' that can be other than zero between two steps.
    pub fn live_words(&self) -> Vec<usize> {
        let mut words: Vec<usize> = (0..self.board.wisp_memory(self.board.wisps.len())).collect();
        for operation in &self.operations {
            if let &Operation::Rune { rune, last: true, .. } = operation {
                let Wired { memory, instance, .. } = self.runes[rune];
                words.extend(memory..memory + self.instances[instance].memory.words);
            }
        }
        words
    }

    /// The words of all the runes' memory.
    pub fn rune_memory(&self) -> Range<usize> {
        self.board.wisp_memory(self.board.wisps.len())..self.signals.start
    }

    /// A bit for each of a rune's inputs that is lit, if its sources' outputs are as `shown` says.
    pub(super) fn inputs_of(&self, rune: usize, shown: impl Fn(usize) -> u16) -> u16 {
        let Wired { sources, inputs, .. } = &self.runes[rune];
        let carried = sources.iter().flat_map(|&source| {
            let (lit, feeds) = (shown(source), &self.feeds[self.runes[source].feeds.clone()]);
            let own = feeds.iter().filter(|it| Some(it.word as usize) == *inputs);
            own.map(move |feed| feed.carried(lit))
        });
        carried.fold(0, |bits, bit| bits | bit)
    }

    /// About how much memory it holds besides its board, with all that is kept for each rune.
    pub fn bytes(&self) -> usize {
        512 * self.runes.len() + 2 * size_of_val(&self.feeds[..]) + 128 * self.flaws.len()
    }

    pub fn traits(&self, rune: usize) -> &Traits {
        self.board.book.traits(self.instances[self.runes[rune].instance].rule)
    }

    /// The first word of the memory of the creature with this index among the actors.
    #[inline]
    pub fn creature_memory(&self, actor: usize) -> usize {
        self.signals.end + (actor - self.board.wisps.len()) * self.board.creature_words
    }

    /// Where an actor's memory starts, and how it is laid out.
    pub fn actor_memory(&self, index: usize, actor: &Actor) -> (usize, &Layout) {
        match self.board.instance_of(actor) {
            Some(instance) => (self.creature_memory(index), &instance.memory),
            None => (self.board.wisp_memory(index), &self.board.book.wisp_memory),
        }
    }
}
