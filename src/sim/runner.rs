//! Performs a program's operations. Rooms, `run` and the prover all step through here.

use std::sync::Arc;

use super::{
    answer::Frame,
    reflex::Reflexes,
    sight::Sight,
    stepping::Stepping,
    survey::Survey,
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
    /// Of each question, each effect and each cell that an actor comes to, in [`Runner::perform`].
    /// A whole step leaves some out.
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
    pub(super) survey: Survey,
    /// Made at the first whole step of a program.
    reflexes: Option<Reflexes>,
}

impl Runner {
    pub fn new(program: Arc<Program>) -> Self {
        Self::with_cache(program, DEFAULT_TREE_SIZE)
    }

    /// With a `size` of zero, a script runs every time.
    pub fn with_cache(program: Arc<Program>, size: usize) -> Self {
        Self {
            trees: Trees::new(&program, size),
            program,
            survey: Survey::default(),
            reflexes: None,
        }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub fn set_program(&mut self, program: Arc<Program>) {
        self.trees.bind(&program);
        if !Arc::ptr_eq(&self.program.board, &program.board) {
            self.survey.forget_the_board();
        }
        self.reflexes = None;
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
        let Self { program, trees, survey, .. } = self;
        Stepping { board: &program.board, program, trees, survey, state, dice, witness, moves: 0 }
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
        let Self { program, trees, survey, reflexes } = self;
        let reflexes = reflexes.get_or_insert_with(|| Reflexes::new(program, trees.max_size));
        let board = &*program.board;
        survey.open(board, state);
        let stepped = Stepping { board, program, trees, survey, state, dice, witness, moves: 0 }
            .step(reflexes);
        survey.close(state);
        stepped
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
        let Self { program, trees, survey, .. } = self;
        let sight = Sight { board: &program.board, state, survey };
        let mut lines = Vec::new();
        for mechanic in program.board.mechanics.iter().filter(|it| it.hooks.has(Hook::Status)) {
            // Scripts refuse a draw in `status`, so these dice are never rolled.
            let (mut frame, mut dice) = (Frame::new(mechanic.memory, None), Seeded::new(0));
            trees.make_room();
            let answer = |question: &Question| frame.answer(question, &sight, &mut dice);
            let leaf = trees.decide(mechanic.instance, Hook::Status, answer)?;
            lines.extend(trees.leaf(leaf).line.clone());
        }
        Ok(lines)
    }
}
