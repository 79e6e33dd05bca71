//! A room's map and run, as its messages describe them.

use std::collections::BTreeMap;

use crate::{
    content::Hash,
    model::{self, Cell, Design, Facing, LevelId, Overlay},
    murphy::Report,
    protocol::{
        Actor, ActorId, CellChange, Ending, Move, People, RunStatus, ServerMessage, Snapshot, Step,
    },
};

pub struct Scene {
    pub root: Hash,
    pub level: LevelId,
    pub overlay: Overlay,
    pub run: RunStatus,
    pub people: People,
    /// Only while it is fresh.
    pub verdict: Option<Box<Report>>,
    pub view: View,
}

/// The run, as its steps add up.
#[derive(Default)]
pub struct View {
    pub step: u64,
    pub actors: BTreeMap<ActorId, Actor>,
    pub cells: BTreeMap<Cell, CellChange>,
    pub status: Vec<String>,
    pub ending: Option<Ending>,
}

impl View {
    fn apply(&mut self, step: Step) {
        if step.reset {
            *self = Self::default();
        }
        self.step = step.step;
        for id in step.gone {
            self.actors.remove(&id);
        }
        self.actors.extend(step.actors.into_iter().map(|actor| (actor.id, actor)));
        for Move(id, column, row, sixths) in step.moves {
            if let Some(actor) = self.actors.get_mut(&id) {
                (actor.at, actor.facing) = (Cell(column, row), Facing::East.turned(sixths));
            }
        }
        self.cells.extend(step.cells.into_iter().map(|change| (change.at, change)));
        if let Some(status) = step.status {
            self.status = status;
        }
        self.ending = step.ending.or(self.ending.take());
    }
}

impl Scene {
    pub fn new(snapshot: Snapshot) -> Self {
        let Snapshot { root, level, overlay, run, people, verdict, proving, .. } = snapshot;
        let mut view = View::default();
        view.apply(snapshot.view);
        let verdict = verdict.filter(|_| proving.is_none());
        Self { root, level, overlay, run, people, verdict, view }
    }

    pub fn hear(&mut self, message: ServerMessage) {
        match message {
            ServerMessage::Snapshot(snapshot) => *self = Self::new(*snapshot),
            ServerMessage::Frame(frame) => {
                self.root = frame.root;
                frame.steps.into_iter().for_each(|step| self.view.apply(step));
            }
            ServerMessage::Edits { edits, .. } => {
                for edit in edits.iter().filter(|edit| edit.level == self.level) {
                    // No operation on the map looks at the design, and the server has checked it.
                    let _ = model::apply(&edit.ops, &mut Design::default(), &mut self.overlay);
                }
            }
            ServerMessage::Run(run) => self.run = *run,
            ServerMessage::People(people) => self.people = people,
            ServerMessage::Proving(_) => self.verdict = None,
            ServerMessage::Verdict { report } => self.verdict = report,
            _ => {}
        }
    }
}
