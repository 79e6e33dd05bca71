//! Performs a program's operations. Rooms, `run` and the prover all step through here.

use std::sync::Arc;

use super::{
    answer::Frame,
    crowd::Crowd,
    sight::{Pose, Sight},
    trees::{DEFAULT_TREE_SIZE, Trees},
    *,
};
use crate::model::{Cell, Facing, Outcome};

/// Hears of what happens in a step and is no part of the state.
#[allow(unused_variables)]
pub trait Witness {
    /// `lit` has a bit for each of the rune's outputs.
    fn shown(&mut self, rune: usize, lit: u16) {}
    /// Of a rune without outputs. `lit` has a bit for each of its inputs.
    fn fed(&mut self, rune: usize, lit: u16) {}
    fn fate(&mut self, wisp: u8, at: Cell, outcome: Outcome, reason: &str) {}
    fn ended(&mut self, outcome: Outcome, reason: &str) {}
    /// A wisp could not walk that way.
    fn bump(&mut self, wisp: u8, toward: Facing) {}
    fn flash(&mut self, at: Cell, sprite: &str) {}
    fn sound(&mut self, at: Option<Cell>, sound: &str) {}
    /// Of each question, each effect and each cell that an actor comes to.
    #[inline(always)]
    fn concerns(&mut self, concern: impl FnOnce() -> Concern) {}
}

impl Witness for () {}

/// A program with decision trees of its own, so that it never waits for another's.
///
/// After a fault, the state is left part of the way through the step.
pub struct Runner {
    pub(super) program: Arc<Program>,
    pub(super) trees: Trees,
    pub(super) crowd: Crowd,
}

impl Runner {
    pub fn new(program: Arc<Program>) -> Self {
        Self::with_cache(program, DEFAULT_TREE_SIZE)
    }

    /// With a `size` of zero, a script runs every time.
    pub fn with_cache(program: Arc<Program>, size: usize) -> Self {
        Self { trees: Trees::new(&program, size), program, crowd: Crowd::default() }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub fn set_program(&mut self, program: Arc<Program>) {
        self.trees.bind(&program);
        self.program = program;
    }

    /// How often a script has had to run.
    #[cfg(test)]
    pub fn misses(&self) -> u64 {
        self.trees.misses
    }

    #[inline]
    fn stepping<'a, D: Dice, W: Witness>(
        &'a mut self,
        state: &'a mut State,
        dice: &'a mut D,
        witness: &'a mut W,
    ) -> Stepping<'a, D, W> {
        let Self { program, trees, crowd } = self;
        crowd.disperse();
        Stepping { board: &program.board, program, trees, crowd, state, dice, witness, moves: 0 }
    }

    /// Runs the `start` hooks of those of the board's mechanics that are `wanted`.
    pub fn start(
        &mut self,
        state: &mut State,
        wanted: impl Fn(&Mechanic) -> bool,
        dice: &mut impl Dice,
        witness: &mut impl Witness,
    ) -> Result<(), Fault> {
        let mut stepping = self.stepping(state, dice, witness);
        for (mechanic, it) in stepping.board.mechanics.iter().enumerate() {
            if it.hooks.has(Hook::Start) && wanted(it) && stepping.state.outcome.is_none() {
                stepping.perform(Operation::Mechanic {
                    mechanic,
                    hook: Hook::Start,
                    wisp: None,
                })?;
            }
        }
        stepping.finish();
        Ok(())
    }

    /// Deals and starts a run.
    pub fn begin(
        &mut self,
        dice: &mut impl Dice,
        witness: &mut impl Witness,
    ) -> Result<State, Fault> {
        let mut state = Deal::draw(&self.program.board, dice).state(&self.program);
        self.start(&mut state, |_| true, dice, witness).map(|()| state)
    }

    /// One whole step of a run that is not over.
    pub fn step(
        &mut self,
        state: &mut State,
        dice: &mut impl Dice,
        witness: &mut impl Witness,
    ) -> Result<(), Fault> {
        let mut stepping = self.stepping(state, dice, witness);
        stepping.crowd.gather(stepping.board, &stepping.state.actors);
        for &operation in &stepping.program.operations {
            while stepping.state.outcome.is_none() && !stepping.perform(operation)? {}
        }
        Ok(())
    }

    /// Gives whether the operation is done, or is to be performed again.
    #[inline]
    pub fn perform(
        &mut self,
        operation: Operation,
        state: &mut State,
        dice: &mut impl Dice,
        witness: &mut impl Witness,
    ) -> Result<bool, Fault> {
        self.stepping(state, dice, witness).perform(operation)
    }

    /// The line that each mechanic shows, if it shows one.
    pub fn status(&mut self, state: &State) -> Result<Vec<String>, Fault> {
        let Self { program, trees, crowd } = self;
        crowd.disperse();
        let sight = Sight { board: &program.board, state, crowd };
        let mut lines = Vec::new();
        for mechanic in program.board.mechanics.iter().filter(|it| it.hooks.has(Hook::Status)) {
            // Scripts refuse a draw in `status`, so these dice are never rolled.
            let (mut frame, mut dice) = (Frame::new(mechanic.memory, &[]), Seeded::new(0));
            trees.make_room();
            let answer = |question: &Question| frame.answer(question, &sight, &mut dice);
            let leaf = trees.decide(mechanic.instance, Hook::Status, answer)?;
            lines.extend(trees.leaf(leaf).line.clone());
        }
        Ok(lines)
    }
}

pub(super) struct Stepping<'a, D, W> {
    pub program: &'a Program,
    pub board: &'a Board,
    pub trees: &'a mut Trees,
    pub crowd: &'a mut Crowd,
    pub state: &'a mut State,
    pub dice: &'a mut D,
    pub witness: &'a mut W,
    /// How many moves the current operation has led to.
    pub moves: u32,
}

impl<D: Dice, W: Witness> Stepping<'_, D, W> {
    #[inline]
    pub fn sight(&self) -> Sight<'_> {
        Sight { board: self.board, state: self.state, crowd: self.crowd }
    }

    #[inline(always)]
    fn decide(&mut self, instance: usize, hook: Hook, frame: &mut Frame) -> Result<usize, Fault> {
        let sight = Sight { board: self.board, state: self.state, crowd: self.crowd };
        self.trees.decide(
            instance,
            hook,
            #[inline(always)]
            |question| {
                self.witness.concerns(|| Concern::of_question(question, frame, &sight));
                frame.answer(question, &sight, self.dice)
            },
        )
    }

    /// Runs a hook, then its effects.
    pub fn call(&mut self, instance: usize, hook: Hook, mut frame: Frame) -> Result<(), Fault> {
        let leaf = self.decide(instance, hook, &mut frame)?;
        (0..self.trees.leaf(leaf).effects.len())
            .try_for_each(|index| self.apply(leaf, index, &frame))
    }

    /// Gives whether the operation is done, or is to be performed again.
    #[inline(always)]
    fn perform(&mut self, operation: Operation) -> Result<bool, Fault> {
        self.trees.make_room();
        self.moves = 0;
        match operation {
            Operation::Rune { rune, hook, last } => self.rune(rune, hook, last)?,
            Operation::Mechanic { mechanic, hook, wisp } => {
                if wisp.is_none_or(|wisp| self.state.actors[wisp].is_on_the_map()) {
                    let Mechanic { instance, memory, .. } = self.board.mechanics[mechanic];
                    let pose = wisp.map(|wisp| Pose::of(self.state, wisp));
                    self.call(instance, hook, Frame::new(memory, pose.as_slice()))?;
                }
            }
            Operation::Creatures => return self.next_creature(),
            Operation::Tiles => return self.next_tile(),
            Operation::Finish => self.finish(),
        }
        Ok(true)
    }

    #[inline(always)]
    fn rune(&mut self, index: usize, hook: Hook, last: bool) -> Result<(), Fault> {
        let rune = &self.program.runes[index];
        let mut frame = Frame::new(rune.memory, &[]);
        if let Some(word) = rune.inputs {
            frame.inputs = self.state.words[word];
            if last {
                self.state.words[word] = 0;
            }
        }
        if let Some(wisp) = rune.wisp {
            if !self.state.actors[wisp].is_on_the_map() {
                self.witness.shown(index, 0);
                return Ok(());
            }
            frame.poses.push(Pose::of(self.state, wisp));
        }
        if hook != Hook::Show {
            if rune.is_sink {
                self.witness.fed(index, frame.inputs);
            }
            return self.call(rune.instance, hook, frame);
        }
        let leaf = self.decide(rune.instance, hook, &mut frame)?;
        let lit = self.trees.leaf(leaf).lit;
        self.witness.shown(index, lit);
        for feed in &self.program.feeds[rune.feeds.clone()] {
            self.state.words[feed.word as usize] |= feed.input * u16::from(lit & feed.output != 0);
        }
        Ok(())
    }

    fn next_creature(&mut self) -> Result<bool, Fault> {
        if self.state.cursor == 0 {
            self.state.wipe_marks(self.board, self.board.book.fading_marks);
        }
        let index = self.board.wisps.len() + self.state.cursor as usize;
        if let Some(actor) = self.state.actors.get(index)
            && actor.presence == Presence::Here
        {
            self.call_creature(index, Hook::Act, None)?;
        }
        let done = index + 1 >= self.state.actors.len();
        self.state.cursor = if done { 0 } else { self.state.cursor + 1 };
        Ok(done)
    }

    #[inline]
    pub fn call_creature(
        &mut self,
        who: usize,
        hook: Hook,
        other: Option<usize>,
    ) -> Result<(), Fault> {
        let breed = self.board.breed_of(&self.state.actors[who]);
        let Some(instance) = breed.instance.filter(|_| breed.hooks.has(hook)) else {
            return Ok(());
        };
        let mut frame = Frame::new(self.program.creature_memory(who), &[Pose::of(self.state, who)]);
        if let Some(other) = other {
            frame.poses.push(Pose::of(self.state, other));
        }
        self.call(instance, hook, frame)
    }

    /// The cursor is the first cell not yet looked at, as a column and a row of 16 bits each.
    fn next_tile(&mut self) -> Result<bool, Fault> {
        let (board, patches) = (self.board, &self.state.patches);
        let from = Cell((self.state.cursor >> 16) as u16, self.state.cursor as u16);
        let laid = board.settling.get(board.settling.partition_point(|&at| at < from)).copied();
        let patched = patches[patches.partition_point(|patch| patch.at < from)..]
            .iter()
            .take_while(|patch| laid.is_none_or(|laid| patch.at < laid))
            .find(|patch| board.tile(patch.ground.kind).hooks.has(Hook::Settle));
        let Some(at) = patched.map(|patch| patch.at).or(laid) else {
            self.state.cursor = 0;
            return Ok(true);
        };
        self.state.cursor = (u32::from(at.0) << 16 | u32::from(at.1)) + 1;
        self.call_tile(at, Hook::Settle, Facing::East, None).map(|()| false)
    }

    /// The cell takes `facing` for its own, so that its "ahead" is the way the actor is going.
    #[inline]
    pub fn call_tile(
        &mut self,
        at: Cell,
        hook: Hook,
        facing: Facing,
        actor: Option<usize>,
    ) -> Result<(), Fault> {
        let ground = self.state.cell(self.board, at).ground;
        if !self.board.tile(ground.kind).hooks.has(hook) {
            return Ok(());
        }
        let mut frame = Frame::new(0, &[Pose { at: at.axial(), facing, actor: None }]);
        if let Some(actor) = actor {
            frame.poses.push(Pose::of(self.state, actor));
        }
        self.call(self.board.tile_instance(ground), hook, frame)
    }

    /// Clears away all that only mattered within the step.
    fn finish(&mut self) {
        self.crowd.disperse();
        let wisps = self.board.wisps.len();
        for wisp in 0..wisps {
            self.state.actors[wisp].wishes = 0;
            if self.board.sandbox && !self.state.actors[wisp].is_on_the_map() {
                self.restart(wisp);
            }
        }
        if self.state.actors[wisps..].iter().all(|actor| actor.presence == Presence::Here) {
            return;
        }
        let mut kept = wisps;
        for index in wisps..self.state.actors.len() {
            if self.state.actors[index].is_on_the_map() {
                let memory = |actor| self.program.creature_memory(actor);
                self.state.words.copy_within(memory(index)..memory(index + 1), memory(kept));
                self.state.actors[kept] =
                    Actor { presence: Presence::Here, ..self.state.actors[index] };
                kept += 1;
            }
        }
        self.state.actors.truncate(kept);
        self.state.words.truncate(self.program.creature_memory(kept));
    }
}
