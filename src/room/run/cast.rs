//! The wisps and creatures that clients have been shown, under ids that outlast a change of rules.

use foldhash::HashMap;

use crate::{
    model::{PlacementId, WISP},
    protocol::{Actor, ActorId, Move, Step},
    sim::{self, Board, SPAWNED, State},
};

#[derive(Clone)]
struct Member {
    shown: Actor,
    /// None while it has yet to be compared under a new board.
    breed: Option<u16>,
    seen: bool,
}

#[derive(Clone, Default)]
pub struct Cast {
    /// For each of the board's starts, then for each number that a made creature can have.
    members: Vec<Option<Member>>,
    starts: usize,
    /// Those whose start is no longer on the board.
    leaving: Vec<ActorId>,
    free: Vec<ActorId>,
    minted: u16,
}

impl Cast {
    pub fn whole(&self) -> Vec<Actor> {
        self.members.iter().flatten().map(|member| member.shown.clone()).collect()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.members[..])
    }

    /// The first actor on show that is `wanted`, after its origin in the state.
    pub fn find(&self, wanted: impl Fn(&Actor) -> bool) -> Option<(u16, &Actor)> {
        let members = self.members.iter().enumerate();
        let mut shown = members.filter_map(|(slot, it)| Some((slot, &it.as_ref()?.shown)));
        let (slot, actor) = shown.find(|(_, actor)| wanted(actor))?;
        let made = slot.checked_sub(self.starts);
        Some((made.map_or(slot as u16, |number| SPAWNED + number as u16), actor))
    }

    pub fn rebind(&mut self, board: &Board) {
        self.members.iter_mut().flatten().for_each(|member| member.breed = None);
        let made = self.members.split_off(self.starts);
        let by_placement = |member: Member| Some((member.shown.placement.clone()?, member));
        let mut placed: HashMap<PlacementId, Member> =
            self.members.drain(..).flatten().filter_map(by_placement).collect();
        self.members.extend(board.starts.iter().map(|start| placed.remove(&start.id)).chain(made));
        self.leaving.extend(placed.into_values().map(|member| member.shown.id));
        self.leaving.sort();
        self.starts = board.starts.len();
    }

    pub fn advance(&mut self, board: &Board, state: &State, step: &mut Step) {
        for (index, actor) in state.actors.iter().enumerate() {
            let slot = match actor.origin.checked_sub(SPAWNED) {
                Some(number) => self.starts + usize::from(number),
                None => actor.origin.into(),
            };
            if slot >= self.members.len() {
                self.members.resize_with(slot + 1, || None);
            }
            // The wisps of the last step stay in sight where the run ended.
            let wisp = board.wisps.get(index).copied();
            let lingers = wisp.is_some() && state.outcome.is_some() && self.members[slot].is_some();
            if actor.is_on_the_map() || lingers {
                self.show(board, slot, actor, wisp, step);
            }
        }
        step.gone.append(&mut self.leaving);
        for member in &mut self.members {
            step.gone
                .extend(member.take_if(|it| !std::mem::take(&mut it.seen)).map(|it| it.shown.id));
        }
        self.free.extend(&step.gone);
    }

    fn show(
        &mut self,
        board: &Board,
        slot: usize,
        actor: &sim::Actor,
        wisp: Option<u8>,
        step: &mut Step,
    ) {
        let sim::Actor { at, facing, breed, .. } = *actor;
        let kind = || match board.instance_of(actor) {
            Some(instance) => board.book.kind(instance.rule).id.clone(),
            None => WISP.parse().expect("it is a name"),
        };
        if let Some(member) = &mut self.members[slot]
            && (member.breed == Some(breed) || member.shown.kind == kind())
        {
            if (member.shown.at, member.shown.facing) != (at, facing) {
                step.moves.push(Move(member.shown.id, at.0, at.1, facing as u8));
            }
            (member.shown.at, member.shown.facing) = (at, facing);
            (member.breed, member.seen) = (Some(breed), true);
            return;
        }
        let id =
            self.members[slot].as_ref().map(|member| member.shown.id).or_else(|| self.free.pop());
        let id = id.unwrap_or_else(|| {
            self.minted += 1;
            ActorId(self.minted - 1)
        });
        let placement = board.starts.get(slot).map(|start| start.id.clone());
        let shown = Actor { id, kind: kind(), wisp, placement, at, facing };
        step.actors.push(shown.clone());
        self.members[slot] = Some(Member { shown, breed: Some(breed), seen: true });
    }
}
