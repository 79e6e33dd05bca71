//! What each operation does: whose hooks it calls, and with what.

use super::{
    answer::Frame,
    glance::Subject,
    reflex::Reflexes,
    sight::{Pose, Sight},
    survey::Survey,
    trees::Trees,
    *,
};
use crate::model::{Cell, Facing};

pub(super) struct Stepping<'a, D, W> {
    pub program: &'a Program,
    pub board: &'a Board,
    pub trees: &'a mut Trees,
    pub survey: &'a mut Survey,
    pub state: &'a mut State,
    pub dice: &'a mut D,
    pub witness: &'a mut W,
    /// How many moves the current operation has led to.
    pub moves: u32,
}

impl<D: Dice, W: Witness> Stepping<'_, D, W> {
    #[inline]
    pub fn sight(&self) -> Sight<'_> {
        Sight { board: self.board, state: self.state, survey: self.survey }
    }

    #[inline]
    pub fn step(&mut self, reflexes: &mut Reflexes) -> Result<(), Fault> {
        if self.state.outcome.is_some() {
            return Ok(());
        }
        self.think(reflexes)?;
        for &operation in &self.program.operations[reflexes.nerves.len()..] {
            while self.state.outcome.is_none() && !self.perform(operation)? {}
        }
        Ok(())
    }

    /// Gives whether the operation is done, or is to be performed again.
    #[inline(always)]
    pub fn perform(&mut self, operation: Operation) -> Result<bool, Fault> {
        self.trees.make_room();
        self.moves = 0;
        match operation {
            Operation::Rune { rune, hook, last } => self.rune(rune, hook, last)?,
            Operation::Mechanic { mechanic, hook, wisp } => {
                if wisp.is_none_or(|wisp| self.state.actors[wisp].is_on_the_map()) {
                    let Mechanic { instance, memory, .. } = self.board.mechanics[mechanic];
                    self.call_for(instance, hook, Subject { actor: wisp, memory, inputs: 0 })?;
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
        let mut inputs = 0;
        if let Some(word) = rune.inputs {
            inputs = self.state.words[word];
            if last {
                self.state.words[word] = 0;
            }
        }
        if rune.wisp.is_some_and(|wisp| !self.state.actors[wisp].is_on_the_map()) {
            self.witness.shown(index, 0);
            return Ok(());
        }
        let subject = Subject { actor: rune.wisp, memory: rune.memory, inputs };
        if hook != Hook::Show {
            if rune.is_sink {
                self.witness.fed(index, inputs);
            }
            return self.call_for(rune.instance, hook, subject);
        }
        let lit = self.show(rune.instance, subject)?;
        self.witness.shown(index, lit);
        let words = &mut self.state.words[..];
        self.program.feeds[rune.feeds.clone()].iter().for_each(|feed| feed.pass(lit, words));
        Ok(())
    }

    fn next_creature(&mut self) -> Result<bool, Fault> {
        if self.state.cursor == 0 {
            let Self { board, state, survey, .. } = self;
            state.wipe_marks(board, board.book.fading_marks, |actors, cell| {
                survey.repatch(board, actors, cell)
            });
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

    #[inline(always)]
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
        let subject =
            Subject { actor: Some(who), memory: self.program.creature_memory(who), inputs: 0 };
        let Some(other) = other else { return self.call_for(instance, hook, subject) };
        let mut frame = Frame::of(subject, self.state);
        frame.push(Pose::of(self.state, other));
        self.call(instance, hook, &mut frame)
    }

    /// The cursor is the first cell not yet looked at, as a column and a row of 16 bits each.
    fn next_tile(&mut self) -> Result<bool, Fault> {
        let (board, patches) = (self.board, &self.state.patches);
        let settles = |patch: &Patch| board.tile(patch.ground.kind).hooks.has(Hook::Settle);
        if self.state.cursor == 0 && board.settling.is_empty() && !patches.iter().any(settles) {
            return Ok(true);
        }
        let from = Cell((self.state.cursor >> 16) as u16, self.state.cursor as u16);
        let laid = board.settling.get(board.settling.partition_point(|&at| at < from)).copied();
        let patched = patches[patches.partition_point(|patch| patch.at < from)..]
            .iter()
            .take_while(|patch| laid.is_none_or(|laid| patch.at < laid))
            .find(|patch| settles(patch));
        let Some(at) = patched.map(|patch| patch.at).or(laid) else {
            self.state.cursor = 0;
            return Ok(true);
        };
        self.state.cursor = (u32::from(at.0) << 16 | u32::from(at.1)) + 1;
        self.call_tile(at, Hook::Settle, Facing::East, None).map(|()| false)
    }

    /// The cell takes `facing` for its own, so that its "ahead" is the way the actor is going.
    #[inline(always)]
    pub fn call_tile(
        &mut self,
        at: Cell,
        hook: Hook,
        facing: Facing,
        actor: Option<usize>,
    ) -> Result<(), Fault> {
        if !self.sight().tile_hooks(at).has(hook) {
            return Ok(());
        }
        let mut frame = Frame::new(0, Some(Pose { at: at.axial(), facing, actor: None }));
        if let Some(actor) = actor {
            frame.push(Pose::of(self.state, actor));
        }
        self.call(self.board.tile_instance(self.sight().ground(at)), hook, &mut frame)
    }

    /// Clears away all that only mattered within the step.
    pub fn finish(&mut self) {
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
