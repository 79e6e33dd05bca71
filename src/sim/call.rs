//! One call of a hook: down its tree, and then through the effects of the leaf.

use super::{
    answer::Frame,
    glance::{Glance, Stride, Subject},
    node::Trail,
    sight::Sight,
    stepping::Stepping,
    *,
};

impl<D: Dice, W: Witness> Stepping<'_, D, W> {
    /// The outputs that a rune lights.
    #[inline(always)]
    pub fn show(&mut self, instance: usize, subject: Subject) -> Result<u16, Fault> {
        let trail = self.glance(instance, Hook::Show, subject);
        let leaf = match trail.link.leaf() {
            Some(leaf) => leaf,
            None => {
                self.follow(instance, Hook::Show, trail, &mut Frame::of(subject, self.state))?
            }
        };
        Ok(self.trees.leaf(leaf).lit)
    }

    /// Runs a hook, then its effects.
    #[inline(always)]
    pub fn call_for(&mut self, instance: usize, hook: Hook, subject: Subject) -> Result<(), Fault> {
        let trail = self.glance(instance, hook, subject);
        let stride = trail.link.leaf().and_then(|leaf| self.trees.stride(leaf));
        let Some((Stride { turn, walk }, actor)) = stride.zip(subject.actor) else {
            return self.conclude(instance, hook, trail, &mut Frame::of(subject, self.state));
        };
        let facing = &mut self.state.actors[actor].facing;
        *facing = facing.turned(turn);
        if walk { self.walk(actor, Way::Relative(0)) } else { Ok(()) }
    }

    /// The same for a hook that is given a cell, or two actors.
    #[inline]
    pub fn call(&mut self, instance: usize, hook: Hook, frame: &mut Frame) -> Result<(), Fault> {
        self.conclude(instance, hook, self.trees.start(instance, hook), frame)
    }

    #[inline(always)]
    fn glance(&mut self, instance: usize, hook: Hook, subject: Subject) -> Trail {
        let trail = self.trees.start(instance, hook);
        if !self.survey.is_in_use() {
            return trail;
        }
        let sight = Sight { board: self.board, state: self.state, survey: self.survey };
        let (glance, dice) = (Glance::new(sight, subject), &mut *self.dice);
        self.trees.skim(
            trail,
            #[inline(always)]
            |probe| glance.answer(probe, dice),
        )
    }

    #[inline(never)]
    fn conclude(
        &mut self,
        instance: usize,
        hook: Hook,
        trail: Trail,
        frame: &mut Frame,
    ) -> Result<(), Fault> {
        let leaf = match trail.link.leaf() {
            Some(leaf) => leaf,
            None => self.follow(instance, hook, trail, frame)?,
        };
        for index in 0..self.trees.leaf(leaf).effects.len() {
            self.apply(leaf, index, frame)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn follow(
        &mut self,
        instance: usize,
        hook: Hook,
        trail: Trail,
        frame: &mut Frame,
    ) -> Result<usize, Fault> {
        let sight = Sight { board: self.board, state: self.state, survey: self.survey };
        self.trees.follow(
            instance,
            hook,
            trail,
            #[inline(always)]
            |question| {
                self.witness.concerns(|| Concern::of_question(question, frame, &sight));
                frame.answer(question, &sight, self.dice)
            },
        )
    }
}
