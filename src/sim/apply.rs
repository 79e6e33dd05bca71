//! Applies a hook's effects, in order. A move runs the hooks of what it meets before the next
//! effect applies.

use smallvec::SmallVec;

use super::{
    answer::Frame,
    sight::{Pose, Sight},
    stepping::Stepping,
    survey::others,
    *,
};
use crate::model::{Cell, Facing, MAX_CREATURES, MAX_WISPS, Outcome};

/// The most moves and bumps that one operation may lead to. Further ones do nothing, so that a
/// chain of effects, such as ice into a portal onto ice, always ends.
const MAX_CHAIN: u32 = 256;
/// The most actors that one arrival meets. Wisps come first, so all of them are met.
const MAX_MEETINGS: usize = MAX_WISPS as usize + 8;

impl<D: Dice, W: Witness> Stepping<'_, D, W> {
    #[inline(always)]
    pub(super) fn apply(&mut self, leaf: usize, index: usize, frame: &Frame) -> Result<(), Fault> {
        let effect = &self.trees.leaf(leaf).effects[index];
        self.witness.concerns(|| Concern::of_effect(effect, self.board));
        match *effect {
            Effect::Turn { who, way } => {
                let actor = &mut self.state.actors[frame.actor(who)];
                actor.facing = way.from(actor.facing);
            }
            Effect::Move { who, way } => self.walk(frame.actor(who), way)?,
            Effect::Wish { who, wish, on } => {
                if let Some(wisp) =
                    self.state.actors[..self.board.wisps.len()].get_mut(frame.actor(who))
                {
                    wisp.wishes = wisp.wishes & !(1 << wish) | u16::from(on) << wish;
                }
            }
            Effect::Write { address, change } => {
                if let Some(first) = frame.words_of(address.owner, self.board) {
                    address.shape.change(&mut self.state.words[first..], change);
                }
            }
            _ => self.apply_rarer(*effect, leaf, frame)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn apply_rarer(&mut self, effect: Effect, leaf: usize, frame: &Frame) -> Result<(), Fault> {
        let board = self.board;
        let cell = |place| frame.locate(place).at.within(board.width, board.height);
        let is_wisp = |who| frame.actor(who) < board.wisps.len();
        match effect {
            Effect::Put { who, at, enters } => {
                let who = frame.actor(who);
                if let Some(to) = cell(at).filter(|_| self.may_move(who)) {
                    self.relocate(who, to, self.state.actors[who].facing, enters)?;
                }
            }
            Effect::Become { cells, tile } => {
                self.change_cells(cells, frame, |cell| cell.ground.kind = tile);
            }
            Effect::Mark { cells, mark, on } => self.change_cells(cells, frame, |cell| {
                cell.marks = cell.marks & !(1 << mark) | u16::from(on) << mark;
            }),
            Effect::Spawn { creature, at, way } => {
                if let Some(cell) = cell(at) {
                    self.spawn(creature + 1, cell, way.from(frame.locate(at).facing))?;
                }
            }
            Effect::Remove { who } if !is_wisp(who) => {
                self.take_off(frame.actor(who), Presence::Removed);
            }
            Effect::Restart { who } if is_wisp(who) && self.may_move(frame.actor(who)) => {
                self.restart(frame.actor(who));
            }
            Effect::End { who, outcome, reason } => {
                self.end(who.map(|who| frame.actor(who)), outcome, leaf, reason);
            }
            Effect::Flash { at, sprite } => {
                if let Some(at) = cell(at) {
                    self.witness.flash(at, &self.trees.leaf(leaf).texts[usize::from(sprite.0)]);
                }
            }
            Effect::Sound { at, sound } => {
                let sound = &self.trees.leaf(leaf).texts[usize::from(sound.0)];
                self.witness.sound(at.and_then(cell), sound);
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether the actor can still move in this operation. Asking uses up one move.
    #[inline]
    fn may_move(&mut self, who: usize) -> bool {
        self.moves += 1;
        self.moves <= MAX_CHAIN && self.is_in_play(who)
    }

    #[inline]
    fn is_in_play(&self, who: usize) -> bool {
        self.state.outcome.is_none() && self.state.actors[who].is_on_the_map()
    }

    #[inline(never)]
    pub(super) fn walk(&mut self, who: usize, way: Way) -> Result<(), Fault> {
        let Actor { at, facing, .. } = self.state.actors[who];
        let heading = way.from(facing);
        let target = at.axial() + heading.offset();
        let sight = Sight { board: self.board, state: self.state, survey: self.survey };
        self.witness.concerns(|| Concern::of_opening(who, target, &sight));
        match self.sight().cell(target).filter(|_| self.may_move(who)) {
            Some(to) if self.sight().is_open(who, target) => self.relocate(who, to, heading, true),
            Some(to) if who < self.board.wisps.len() => {
                self.witness.bump(self.board.wisps[who], heading);
                self.call_tile(to, Hook::Bump, heading, Some(who))
            }
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn relocate(
        &mut self,
        who: usize,
        to: Cell,
        heading: Facing,
        enters: bool,
    ) -> Result<(), Fault> {
        let (from, is_wisp) = (self.state.actors[who].at, who < self.board.wisps.len());
        self.survey.remove(self.board, &self.state.actors, who);
        self.state.actors[who].at = to;
        self.survey.add(self.board, &self.state.actors[who]);
        if is_wisp {
            self.call_tile(from, Hook::Leave, heading, Some(who))?;
        }
        self.meet(who, to)?;
        if enters && self.stands_on(who, to) {
            self.call_tile(
                to,
                if is_wisp { Hook::Enter } else { Hook::Tread },
                heading,
                Some(who),
            )?;
        }
        if enters && is_wisp {
            self.call_mechanics(Hook::Enter, &[who], to)?;
        }
        Ok(())
    }

    #[inline]
    fn stands_on(&self, who: usize, at: Cell) -> bool {
        self.is_in_play(who) && self.state.actors[who].at == at
    }

    /// Runs a hook of each mechanic, for as long as all of `actors` are still on the cell.
    #[inline(always)]
    fn call_mechanics(&mut self, hook: Hook, actors: &[usize], at: Cell) -> Result<(), Fault> {
        for mechanic in self.board.mechanics.iter().filter(|it| it.hooks.has(hook)) {
            if actors.iter().all(|&who| self.stands_on(who, at)) {
                let mut frame = Frame::new(mechanic.memory, None);
                actors.iter().for_each(|&who| frame.push(Pose::of(self.state, who)));
                self.call(mechanic.instance, hook, &mut frame)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn meet(&mut self, mover: usize, at: Cell) -> Result<(), Fault> {
        self.witness.concerns(|| Concern::Around(at.axial(), 0));
        let is_alone = match self.survey.on(at.axial()) {
            Some(spot) => spot.actors <= 1,
            None => others(&self.state.actors, at, Some(mover)).next().is_none(),
        };
        if is_alone { Ok(()) } else { self.meet_company(mover, at) }
    }

    #[inline(never)]
    fn meet_company(&mut self, mover: usize, at: Cell) -> Result<(), Fault> {
        let company: SmallVec<[usize; 4]> =
            others(&self.state.actors, at, Some(mover)).take(MAX_MEETINGS).collect();
        for other in company {
            for (who, whom) in [(mover, other), (other, mover)] {
                if self.stands_on(who, at) && self.stands_on(whom, at) {
                    self.call_creature(who, Hook::Meet, Some(whom))?;
                }
            }
            self.call_mechanics(Hook::Meet, &[mover, other], at)?;
        }
        Ok(())
    }

    fn change_cells(&mut self, cells: Cells, frame: &Frame, change: impl Fn(&mut Patch)) {
        let cells = match cells {
            Cells::One(place) => self.sight().cell(frame.locate(place).at).into_iter().collect(),
            Cells::Matching(filter) => {
                SmallVec::<[Cell; 1]>::from(self.sight().all_matching(filter))
            }
        };
        for at in cells {
            let mut cell = self.state.cell(self.board, at);
            change(&mut cell);
            self.state.set_cell(self.board, cell);
            self.survey.repatch(self.board, &self.state.actors, cell);
        }
    }

    /// A new creature takes the lowest free number, which keeps the states of a run finite.
    fn spawn(&mut self, breed: u16, at: Cell, facing: Facing) -> Result<(), Fault> {
        let who = self.state.actors.len();
        self.moves += 1;
        if who - self.board.wisps.len() >= MAX_CREATURES || self.moves > MAX_CHAIN {
            return Ok(());
        }
        let mut taken = vec![false; who + 1];
        let numbers = self.state.actors.iter().filter_map(|it| it.origin.checked_sub(SPAWNED));
        for number in numbers.map(usize::from).filter(|&number| number <= who) {
            taken[number] = true;
        }
        let origin = SPAWNED + taken.iter().take_while(|&&taken| taken).count() as u16;
        let actor = Actor { at, facing, presence: Presence::New, breed, origin, wishes: 0 };
        self.state.actors.push(actor);
        self.state.words.resize(self.program.creature_memory(who + 1), 0);
        self.survey.add(self.board, &actor);
        self.meet(who, at)
    }

    fn take_off(&mut self, who: usize, presence: Presence) {
        if self.state.actors[who].is_on_the_map() {
            self.survey.remove(self.board, &self.state.actors, who);
            self.state.actors[who].presence = presence;
        }
    }

    /// Puts a wisp back on its start, with empty memory.
    pub(super) fn restart(&mut self, wisp: usize) {
        self.take_off(wisp, Presence::Removed);
        let actor = &mut self.state.actors[wisp];
        (actor.at, actor.facing) = self.board.starts[usize::from(actor.origin)].draw(self.dice);
        actor.presence = Presence::Here;
        self.survey.add(self.board, actor);
        self.state.words[self.board.wisp_memory(wisp)..self.board.wisp_memory(wisp + 1)].fill(0);
    }

    /// One lost wisp loses a puzzle, and it is won when all have won. A sandbox never ends.
    fn end(&mut self, who: Option<usize>, outcome: Outcome, leaf: usize, reason: Text) {
        let wisps = self.board.wisps.len();
        if self.state.outcome.is_some() || who.is_some_and(|it| it >= wisps || !self.is_in_play(it))
        {
            return;
        }
        for wisp in who.map_or(0..wisps, |who| who..who + 1) {
            if self.is_in_play(wisp) {
                self.take_off(
                    wisp,
                    if outcome == Outcome::Won { Presence::Won } else { Presence::Lost },
                );
                let reason = &self.trees.leaf(leaf).texts[usize::from(reason.0)];
                self.witness.fate(
                    self.board.wisps[wisp],
                    self.state.actors[wisp].at,
                    outcome,
                    reason,
                );
            }
        }
        let all_won = self.state.actors[..wisps].iter().all(|it| it.presence == Presence::Won);
        if !self.board.sandbox && (outcome == Outcome::Lost || all_won) {
            self.state.outcome = Some(outcome);
            self.witness.ended(outcome, &self.trees.leaf(leaf).texts[usize::from(reason.0)]);
        }
    }
}
