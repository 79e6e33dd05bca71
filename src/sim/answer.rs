//! Answers a hook's questions from the state.

use smallvec::SmallVec;

use super::{
    glance::Subject,
    sight::{Pose, Sight, bearing},
    survey::others,
    *,
};
use crate::model::{Axial, Cell, Facing};

/// What one call of a hook is about.
pub(super) struct Frame {
    /// By slot, as they were when the hook began. Most hooks have just the first.
    first: Option<Pose>,
    others: SmallVec<[Pose; 2]>,
    /// A bit for each of a rune's lit inputs.
    pub inputs: u16,
    /// The first word of the rule's own memory.
    pub memory: usize,
}

impl Frame {
    #[inline(always)]
    pub fn new(memory: usize, first: Option<Pose>) -> Self {
        Self { first, others: SmallVec::new(), inputs: 0, memory }
    }

    #[inline(always)]
    pub fn of(Subject { actor, memory, inputs }: Subject, state: &State) -> Self {
        let first = actor.map(|actor| Pose::of(state, actor));
        Self { first, others: SmallVec::new(), inputs, memory }
    }

    #[inline(always)]
    pub fn pose(&self, slot: Slot) -> Pose {
        match slot.0.checked_sub(1) {
            None => self.first.expect("scripts only use slots that are filled"),
            Some(other) => self.others[usize::from(other)],
        }
    }

    /// Fills the next slot.
    #[inline]
    pub fn push(&mut self, pose: Pose) {
        match self.first {
            Some(_) => self.others.push(pose),
            None => self.first = Some(pose),
        }
    }

    pub fn latest(&self) -> Pose {
        self.pose(Slot(self.others.len() as u8))
    }

    #[inline(always)]
    pub fn actor(&self, slot: Slot) -> usize {
        self.pose(slot).actor().expect("scripts only use an actor's slot as an actor")
    }

    /// The place's position, with its anchor's facing and actor.
    #[inline]
    pub fn locate(&self, place: Place) -> Pose {
        let anchor = place.anchor.map_or_else(Pose::default, |slot| self.pose(slot));
        if place.turned == Axial::default() {
            return Pose { at: anchor.at + place.fixed, ..anchor };
        }
        Pose { at: anchor.at + place.turned.seen_from(anchor.facing) + place.fixed, ..anchor }
    }

    /// The owner's first word. A creature has no wisp's memory.
    #[inline(always)]
    pub fn words_of(&self, owner: Owner, board: &Board) -> Option<usize> {
        match owner {
            Owner::Own => Some(self.memory),
            Owner::Level => Some(0),
            Owner::Wisp(slot) => {
                let actor = self.actor(slot);
                (actor < board.wisps.len()).then(|| board.wisp_memory(actor))
            }
        }
    }

    #[inline(always)]
    fn read(&self, address: Address, sight: &Sight) -> u16 {
        let first = self.words_of(address.owner, sight.board);
        first.map_or(0, |first| sight.state.words[first + usize::from(address.shape.offset)])
    }

    fn fill(&mut self, found: Option<Pose>) -> Answer {
        found.into_iter().for_each(|pose| self.push(pose));
        found.is_some().into()
    }

    /// The questions of nearly every step are here, and the rest out of line.
    #[inline(always)]
    pub fn answer(&mut self, question: &Question, sight: &Sight, dice: &mut impl Dice) -> Answer {
        match *question {
            Question::Lit { input } => self.inputs >> input & 1,
            Question::Chance { wins, of } => dice.chance(wins, of).into(),
            Question::Roll { sides } => dice.roll(sides.into()) as Answer,
            Question::Has { place, filter } => {
                let pose = self.locate(place);
                sight.has(pose.at, filter, pose.actor()).into()
            }
            Question::Open { who, place } => {
                sight.is_open(self.actor(who), self.locate(place).at).into()
            }
            Question::Wants { who, wish } => sight.state.actors[self.actor(who)].wishes >> wish & 1,
            Question::Between { address, least, most } => {
                (least..=most).contains(&self.read(address, sight)).into()
            }
            _ => self.answer_rarer(question, sight),
        }
    }

    #[inline(never)]
    fn answer_rarer(&mut self, question: &Question, sight: &Sight) -> Answer {
        let Sight { board, state, .. } = *sight;
        let tags_of = |actor: usize| board.breed_of(&state.actors[actor]).tags;
        match *question {
            Question::Is { place, tile } => {
                let at = sight.cell(self.locate(place).at);
                (at.map_or(board.edge, |at| sight.ground(at).kind) == tile).into()
            }
            Question::Near { place, range, filter } => {
                sight.is_near(self.locate(place), range, filter).into()
            }
            Question::Nearest { place, range, filter } => {
                let from = self.locate(place);
                let found = sight.nearest(from, range, filter);
                self.fill(found.map(|at| Pose { at, facing: from.facing, actor: None }))
            }
            Question::ActorAt { place, filter } => {
                let pose = self.locate(place);
                let is_empty =
                    |at: Cell| sight.survey.on(at.axial()).is_some_and(|spot| spot.actors == 0);
                let found = sight.cell(pose.at).filter(|&at| !is_empty(at)).and_then(|at| {
                    others(&state.actors, at, pose.actor()).find(|&it| filter.matches(tags_of(it)))
                });
                self.fill(found.map(|actor| Pose::of(state, actor)))
            }
            Question::Wisp { number } => {
                let index = board.wisps.iter().position(|&wisp| wisp == number);
                let found = index.filter(|&index| state.actors[index].is_on_the_map());
                self.fill(found.map(|actor| Pose::of(state, actor)))
            }
            Question::Bearing { from, to } => {
                bearing(self.locate(from), self.locate(to).at).map_or(6, Answer::from)
            }
            Question::Distance { from, to } => {
                (self.locate(to).at - self.locate(from).at).length().min(MAX_COUNT.into()) as Answer
            }
            Question::Facing { who, seen_by } => {
                let ahead = seen_by.map_or(Facing::East, |slot| self.pose(slot).facing);
                (self.pose(who).facing as Answer + 6 - ahead as Answer) % 6
            }
            Question::Tagged { who, filter } => filter.matches(tags_of(self.actor(who))).into(),
            Question::Number { who } => board.wisps.get(self.actor(who)).map_or(0, |&it| it.into()),
            Question::Any { filter } => sight.matching(filter, None).next().is_some().into(),
            Question::Count { filter } => {
                sight.all_matching(filter).len().min(MAX_COUNT.into()) as Answer
            }
            Question::CountActors { filter } => {
                let present = state.actors.iter().filter(|actor| actor.is_on_the_map());
                present.filter(|actor| filter.matches(board.breed_of(actor).tags)).count() as Answer
            }
            Question::SameCell { one, other } => {
                (self.locate(one).at == self.locate(other).at).into()
            }
            Question::SameActor { one, other } => (self.actor(one) == self.actor(other)).into(),
            Question::Sandbox => board.sandbox.into(),
            Question::Read { address } => self.read(address, sight),
            Question::Item { address, index } => {
                let first = self.words_of(address.owner, board);
                let items = first.map_or(&[][..], |it| address.shape.values(&state.words[it..]));
                let index = if index < 0 { index + items.len() as i16 } else { index };
                usize::try_from(index).ok().and_then(|it| items.get(it)).map_or(0, |item| item + 1)
            }
            Question::Lit { .. }
            | Question::Chance { .. }
            | Question::Roll { .. }
            | Question::Has { .. }
            | Question::Open { .. }
            | Question::Wants { .. }
            | Question::Between { .. } => unreachable!("`answer` has dealt with it"),
        }
    }
}
