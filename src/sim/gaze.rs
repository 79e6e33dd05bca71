//! Where on the map a rune looks, found by listening to the questions that its `show` asks.

use super::{
    answer::Frame,
    sight::{Pose, Sight},
    *,
};
use crate::model::Axial;

/// A position, and every cell within so many moves of it.
pub type Area = (Axial, u8);

#[derive(Default)]
pub struct Looks {
    /// What it asks about on the map as it stands.
    pub asked: Vec<Area>,
    /// What it would ask about if nothing were in its way.
    pub reach: Vec<Area>,
    /// It asks about the map as a whole.
    pub everywhere: bool,
    /// The last thing that it came upon, if it then lit.
    pub found: Option<Axial>,
}

impl Runner {
    /// What a rune would look at in the next step. `shown` gives the outputs that another has lit,
    /// which stand for its inputs. A rule that fails has looked at what it asked about until then.
    pub fn looks(&mut self, rune: usize, state: &State, shown: impl Fn(usize) -> u16) -> Looks {
        let Self { program, trees, survey, .. } = self;
        let (wired, mut looks) = (&program.runes[rune], Looks::default());
        let wisp = wired.wisp.map(|wisp| (wisp, &state.actors[wisp]));
        // The wisps of the last step stay in sight where the run ended.
        let is_away = wisp.is_some_and(|(_, it)| !it.is_on_the_map() && state.outcome.is_none());
        if is_away || !program.traits(rune).hooks.has(Hook::Show) {
            return looks;
        }
        let sight = Sight { board: &program.board, state, survey };
        let pose = wisp.map(|(wisp, _)| Pose::of(state, wisp));
        for is_real in [true, false] {
            let (mut frame, mut dice) = (Frame::new(wired.memory, pose), Seeded::new(0));
            frame.inputs = if is_real { program.inputs_of(rune, &shown) } else { u16::MAX };
            let (mut areas, mut found) = (Vec::new(), None);
            trees.make_room();
            let leaf = trees.decide(wired.instance, Hook::Show, |question| {
                let area = area_of(question, &frame);
                areas.extend(area.filter(|area| !areas.contains(area)));
                looks.everywhere |= spans_the_map(question);
                if !is_real && let Some(answer) = on_an_empty_map(question) {
                    return answer;
                }
                let answer = frame.answer(question, &sight, &mut dice);
                if answer == 1 {
                    found = finding(question, &frame, &sight).or(found);
                }
                answer
            });
            if is_real {
                let lights = leaf.is_ok_and(|leaf| trees.leaf(leaf).lit != 0);
                (looks.asked, looks.found) = (areas, found.filter(|_| lights));
            } else {
                looks.reach = areas;
            }
        }
        looks
    }
}

fn area_of(question: &Question, frame: &Frame) -> Option<Area> {
    use Question::*;
    match *question {
        Has { place, .. } | Is { place, .. } | Open { place, .. } | ActorAt { place, .. } => {
            Some((frame.locate(place).at, 0))
        }
        Near { place, range, .. } | Nearest { place, range: Some(range), .. } => {
            Some((frame.locate(place).at, range))
        }
        _ => None,
    }
}

fn spans_the_map(question: &Question) -> bool {
    use Question::*;
    matches!(question, Nearest { range: None, .. } | Any { .. } | Count { .. } | CountActors { .. })
}

fn on_an_empty_map(question: &Question) -> Option<Answer> {
    use Question::*;
    match *question {
        Has { filter, .. } | Near { filter, .. } => Some(filter.matches(0).into()),
        Is { .. } | Nearest { .. } | ActorAt { .. } => Some(0),
        Open { .. } => Some(1),
        _ => None,
    }
}

/// The cell that a question has just been answered yes for.
fn finding(question: &Question, frame: &Frame, sight: &Sight) -> Option<Axial> {
    use Question::*;
    match *question {
        Near { place, range, filter } => {
            let from = frame.locate(place);
            let is_here = sight.has(from.at, filter, from.actor());
            if is_here { Some(from.at) } else { sight.nearest(from, Some(range), filter) }
        }
        Nearest { .. } => Some(frame.latest().at),
        _ => area_of(question, frame).map(|(at, _)| at),
    }
}
