//! Reads one actor's or cell's part of the state, by the names that the rules gave it.

use std::collections::BTreeMap;

use super::Run;
use crate::{
    model::{Cell, Name, Settings},
    protocol::{Actor, ActorState, CellState, Held, Inspection, RuleState, Target},
    sim::{Board, Instance, Layout, Shape, Tags, bits},
};

impl Run {
    pub fn inspect(&self, target: &Target) -> Inspection {
        let (board, words) = (&self.runner.program().board, &self.state.words);
        let (actor, at) = match target {
            Target::Cell { at } => (None, Some(*at)),
            Target::Placed { id } => (self.actor(|it| it.placement.as_ref() == Some(id)), None),
            Target::Actor { id } => (self.actor(|it| it.id == *id), None),
        };
        let at = at.or(actor.as_ref().map(|actor| actor.shown.at));
        let mechanics = board.mechanics.iter().map(|mechanic| {
            rule_state(board, &board.instances[mechanic.instance], 0, &words[mechanic.memory..])
        });
        Inspection {
            target: target.clone(),
            actor,
            cell: at.filter(|at| board.holds(*at)).map(|at| self.cell(at)),
            level: memory(&board.book.level_memory, words),
            mechanics: mechanics.collect(),
        }
    }

    fn actor(&self, wanted: impl Fn(&Actor) -> bool) -> Option<ActorState> {
        let program = self.runner.program();
        let (origin, shown) = self.view.cast().find(wanted)?;
        let (index, actor) =
            self.state.actors.iter().enumerate().find(|it| it.1.origin == origin)?;
        let (first, layout) = program.actor_memory(index, actor);
        let (board, words) = (&program.board, &self.state.words[first..]);
        let tags = board.breed_of(actor).tags;
        let state = match board.instance_of(actor) {
            Some(instance) => rule_state(board, instance, tags, words),
            None => RuleState {
                kind: shown.kind.clone(),
                tags: tag_names(board, tags),
                settings: Settings::new(),
                memory: memory(layout, words),
            },
        };
        let fate = shown.wisp.and_then(|wisp| self.view.fate_of(wisp)).cloned();
        Some(ActorState { shown: shown.clone(), state, fate })
    }

    fn cell(&self, at: Cell) -> CellState {
        let board = &self.runner.program().board;
        let cell = self.state.cell(board, at);
        let instance = &board.instances[board.tile_instance(cell.ground)];
        let mark = |mark: usize| board.book.catalogue.marks[mark].id.clone();
        let tile = RuleState {
            tags: tag_names(board, board.tags(cell)),
            ..without_state(board, instance)
        };
        CellState { at, tile, marks: bits(cell.marks.into()).map(mark).collect() }
    }
}

fn without_state(board: &Board, instance: &Instance) -> RuleState {
    let kind = board.book.kind(instance.rule);
    let ids = kind.settings.iter().map(|setting| setting.id.clone());
    let settings = ids.zip(instance.settings.iter().cloned()).collect();
    RuleState { kind: kind.id.clone(), tags: Vec::new(), settings, memory: BTreeMap::new() }
}

fn rule_state(board: &Board, instance: &Instance, tags: Tags, words: &[u16]) -> RuleState {
    let (tags, memory) = (tag_names(board, tags), memory(&instance.memory, words));
    RuleState { tags, memory, ..without_state(board, instance) }
}

fn tag_names(board: &Board, tags: Tags) -> Vec<Name> {
    bits(tags).map(|tag| board.book.catalogue.tags[tag].clone()).collect()
}

/// `words` starts at the owner's first.
fn memory(layout: &Layout, words: &[u16]) -> BTreeMap<Name, Held> {
    let held = |shape: &Shape| Held::of(shape.values(words), shape.length.is_some());
    layout.fields.iter().map(|(name, shape)| (name.clone(), held(shape))).collect()
}
