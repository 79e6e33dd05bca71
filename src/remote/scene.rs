//! A room's map and run, as its messages describe them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::{
    content::Hash,
    model::{self, Cell, Design, Facing, Flaw, LevelId, Overlay},
    murphy::Report,
    protocol::{
        Actor, ActorId, CellChange, Ending, Memory, Move, People, Port, PortId, RunStatus,
        ServerMessage, Snapshot, Step,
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
#[derive(Default, Serialize)]
pub struct View {
    pub step: u64,
    pub actors: BTreeMap<ActorId, Actor>,
    /// Those that differ from how they started.
    pub cells: BTreeMap<Cell, CellChange>,
    pub status: Vec<String>,
    pub ending: Option<Ending>,
    ports: BTreeMap<PortId, Port>,
    lit: BTreeSet<PortId>,
    memories: Vec<Memory>,
    flaws: Vec<Flaw>,
}

impl View {
    pub fn of(first: &Step) -> Self {
        let mut view = Self::default();
        view.apply(first);
        view
    }

    pub fn apply(&mut self, step: &Step) {
        fn renew<T: Clone>(old: &mut T, new: &Option<T>) {
            new.iter().for_each(|new| old.clone_from(new));
        }
        if step.reset {
            *self = Self::default();
        }
        self.step = step.step;
        for id in &step.gone {
            self.actors.remove(id);
        }
        self.actors.extend(step.actors.iter().map(|actor| (actor.id, actor.clone())));
        for &Move(id, column, row, sixths) in &step.moves {
            if let Some(actor) = self.actors.get_mut(&id) {
                (actor.at, actor.facing) = (Cell(column, row), Facing::East.turned(sixths));
            }
        }
        for change in &step.cells {
            if change.tile.is_none() && change.marks.is_empty() {
                self.cells.remove(&change.at);
            } else {
                self.cells.insert(change.at, change.clone());
            }
        }
        for port in &step.ports {
            self.lit.remove(&port.0);
            self.ports.insert(port.0, port.clone());
        }
        for port in &step.flips {
            if !self.lit.remove(port) {
                self.lit.insert(*port);
            }
        }
        renew(&mut self.memories, &step.memories);
        for (number, held) in &step.held {
            if let Some(Memory(.., old)) = self.memories.get_mut(*number as usize) {
                old.clone_from(held);
            }
        }
        renew(&mut self.flaws, &step.flaws);
        renew(&mut self.status, &step.status);
        self.ending = step.ending.clone().or(self.ending.take());
    }
}

impl Scene {
    pub fn new(snapshot: Snapshot) -> Self {
        let Snapshot { root, level, overlay, run, people, verdict, proving, .. } = snapshot;
        let view = View::of(&snapshot.view);
        let verdict = verdict.filter(|_| proving.is_none());
        Self { root, level, overlay, run, people, verdict, view }
    }

    pub fn hear(&mut self, message: ServerMessage) {
        match message {
            ServerMessage::Snapshot(snapshot) => *self = Self::new(*snapshot),
            ServerMessage::Frame(frame) => {
                self.root = frame.root;
                frame.steps.iter().for_each(|step| self.view.apply(step));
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
