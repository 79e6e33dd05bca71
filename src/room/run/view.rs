//! What clients have been shown of a run, so that each step need only say what differs.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{cast::Cast, holdings::Holdings, signals::Signals};
use crate::{
    model::{Cell, Facing, Flaw, Name, Outcome, RuneId},
    protocol::{CellChange, Ending, Event, Step},
    sim::{Board, Patch, Program, State, Witness, bits},
};

/// The most bumps, flashes and sounds that one step shows.
const MAX_EVENTS: usize = 64;

/// What happened in a step and left no trace in the state.
#[derive(Default)]
pub struct Record {
    pub status: Vec<String>,
    shown: Vec<(usize, u16)>,
    events: Vec<Event>,
    ending: Option<Ending>,
}

impl Record {
    fn garnish(&mut self, event: impl FnOnce() -> Event) {
        self.events.extend((self.events.len() < MAX_EVENTS).then(event));
    }
}

impl Witness for Record {
    fn shown(&mut self, rune: usize, lit: u16) {
        self.shown.push((rune, lit));
    }

    fn fed(&mut self, rune: usize, lit: u16) {
        self.shown.push((rune, lit));
    }

    fn fate(&mut self, wisp: u8, at: Cell, outcome: Outcome, reason: &str) {
        self.events.push(Event::Fate { wisp, at, outcome, reason: reason.into() });
    }

    fn ended(&mut self, outcome: Outcome, reason: &str) {
        self.ending = Some(Ending { outcome, reason: reason.into() });
    }

    fn bump(&mut self, wisp: u8, toward: Facing) {
        self.garnish(|| Event::Bump { wisp, toward });
    }

    fn flash(&mut self, at: Cell, sprite: &str) {
        self.garnish(|| Event::Flash { at, sprite: sprite.into() });
    }

    fn sound(&mut self, at: Option<Cell>, sound: &str) {
        self.garnish(|| Event::Sound { at, sound: sound.into() });
    }
}

#[derive(Clone, Default)]
pub struct View {
    cast: Cast,
    signals: Signals,
    holdings: Holdings,
    /// The state's patches as last seen, and how those that show were described.
    patches: Vec<Patch>,
    cells: BTreeMap<Cell, CellChange>,
    flaws: Vec<Flaw>,
    status: Vec<String>,
    ending: Option<Ending>,
    /// By wisp: the step in which it last won or was lost, and why.
    fates: BTreeMap<u8, (u64, Ending)>,
}

/// What is on show that the state doesn't tell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Traces {
    lit: BTreeSet<(RuneId, Name)>,
    ending: Option<Ending>,
    fates: BTreeMap<u8, (u64, Ending)>,
}

impl View {
    pub fn traces(&self) -> Traces {
        Traces { lit: self.signals.lit(), ending: self.ending.clone(), fates: self.fates.clone() }
    }

    pub fn retrace(&mut self, mut traces: Traces, steps: u64, is_over: bool) {
        self.signals.light(&traces.lit);
        traces.fates.retain(|_, (step, _)| *step <= steps);
        (self.ending, self.fates) =
            (traces.ending.filter(|_| is_over).or(self.ending.take()), traces.fates);
    }

    pub fn fate_of(&self, wisp: u8) -> Option<&(u64, Ending)> {
        self.fates.get(&wisp)
    }

    pub fn cast(&self) -> &Cast {
        &self.cast
    }

    pub fn signals(&self) -> &Signals {
        &self.signals
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        let lists = self.patches.len() + self.cells.len() + self.flaws.len() + self.status.len();
        self.cast.bytes() + self.signals.bytes() + self.holdings.bytes() + 64 * lists
    }

    pub fn whole(&self, steps: u64) -> Step {
        let (ports, flips) = self.signals.whole();
        Step {
            step: steps,
            reset: true,
            actors: self.cast.whole(),
            cells: self.cells.values().cloned().collect(),
            ports,
            flips,
            memories: Some(self.holdings.whole()).filter(|it| !it.is_empty()),
            flaws: Some(self.flaws.clone()),
            status: Some(self.status.clone()),
            ending: self.ending.clone(),
            ..Step::default()
        }
    }

    /// After a step under the same program.
    pub fn advance(
        &mut self,
        program: &Program,
        state: &State,
        record: Record,
        steps: u64,
    ) -> Step {
        let mut step = self.show(program, state, record, steps);
        self.holdings.advance(&state.words, &mut step);
        step
    }

    fn show(&mut self, program: &Program, state: &State, record: Record, steps: u64) -> Step {
        let mut step = Step { step: steps, events: record.events, ..Step::default() };
        for event in &step.events {
            if let Event::Fate { wisp, outcome, reason, .. } = event {
                let ending = Ending { outcome: *outcome, reason: reason.clone() };
                self.fates.insert(*wisp, (steps, ending));
            }
        }
        self.cast.advance(&program.board, state, &mut step);
        // A wisp that is removed leaves no past to the next with its number.
        self.fates.retain(|wisp, _| program.board.wisps.contains(wisp));
        record.shown.into_iter().for_each(|(rune, lit)| self.signals.show(rune, lit, &mut step));
        if self.patches != state.patches {
            for at in differing(&self.patches, &state.patches) {
                self.show_cell(&program.board, state, at, &mut step);
            }
            self.patches.clone_from(&state.patches);
        }
        if self.status != record.status {
            self.status = record.status;
            step.status = Some(self.status.clone());
        }
        if record.ending.is_some() {
            self.ending = record.ending;
            step.ending.clone_from(&self.ending);
        }
        step
    }

    /// After a change of program, under which every index may mean something else.
    pub fn recast(&mut self, program: &Program, state: &State, record: Record, steps: u64) -> Step {
        self.cast.rebind(&program.board);
        self.patches.clear();
        let stale: Vec<Cell> = self.cells.keys().copied().collect();
        let mut step = self.show(program, state, record, steps);
        self.holdings.rebind(program, &state.words, &mut step);
        stale.into_iter().for_each(|at| self.show_cell(&program.board, state, at, &mut step));
        if self.flaws != program.flaws {
            self.flaws.clone_from(&program.flaws);
            step.flaws = Some(self.flaws.clone());
        }
        if self.signals.rebind(program, &mut step) {
            return Step { events: step.events, ..self.whole(steps) };
        }
        step
    }

    fn show_cell(&mut self, board: &Board, state: &State, at: Cell, step: &mut Step) {
        let plain = CellChange { at, tile: None, marks: Vec::new() };
        let mut change = plain.clone();
        if board.holds(at) {
            let (cell, catalogue) = (state.cell(board, at), &board.book.catalogue);
            change.tile = (cell.ground.kind != board.cell(at).ground.kind)
                .then(|| catalogue.tiles[usize::from(cell.ground.kind)].kind.id.clone());
            change
                .marks
                .extend(bits(cell.marks.into()).map(|mark| catalogue.marks[mark].id.clone()));
        }
        let before = if change == plain {
            self.cells.remove(&at)
        } else {
            self.cells.insert(at, change.clone())
        };
        if before.unwrap_or(plain) != change {
            step.cells.push(change);
        }
    }
}

/// The cells whose patches differ between two sorted lists.
fn differing<'a>(mut old: &'a [Patch], mut new: &'a [Patch]) -> Vec<Cell> {
    let mut cells = Vec::new();
    while let Some(at) = old.first().into_iter().chain(new.first()).map(|patch| patch.at).min() {
        let [was, is] = [&mut old, &mut new].map(|list| {
            list.first().filter(|patch| patch.at == at).and_then(|_| list.split_off_first())
        });
        cells.extend((was != is).then_some(at));
    }
    cells
}
