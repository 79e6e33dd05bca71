//! A run between two steps, with everything named, so that it means the same under other rules.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::*;
use crate::model::{Cell, Facing, Name, Outcome, PlacementId, RuneId, Settings};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Portrait {
    pub(super) variant: usize,
    /// Where each placement was put down when the run started.
    pub(super) dealt: BTreeMap<PlacementId, (Cell, Facing)>,
    pub outcome: Option<Outcome>,
    pub(super) cells: Vec<PlayedCell>,
    pub(super) level: Memories,
    /// All that are on.
    pub(super) mechanics: BTreeMap<Name, Memories>,
    /// Those that remember anything, each with its kind.
    pub(super) runes: BTreeMap<RuneId, (Name, Memories)>,
    /// In the order that they act.
    pub(super) actors: Vec<PlayedActor>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PlayedCell {
    pub at: Cell,
    /// The tile that it started with.
    pub began: (Name, Settings),
    pub tile: Name,
    pub marks: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PlayedActor {
    pub origin: Origin,
    pub at: Cell,
    pub facing: Facing,
    pub presence: Presence,
    /// Whether its cell is closed to wisps.
    pub shut_in: bool,
    pub memory: Memories,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Origin {
    Placed(PlacementId),
    Made { kind: Name, number: u16 },
}

impl Portrait {
    pub fn of(program: &Program, deal: &Deal, state: &State) -> Self {
        let (board, book) = (&*program.board, &*program.board.book);
        let kind = |instance: usize| book.kind(program.instances[instance].rule).id.clone();
        let memories = |instance: usize, first: usize| {
            program.instances[instance].memory.read(&state.words[first..])
        };
        let dealt = board.starts.iter().zip(&deal.poses);
        let dealt = dealt.filter_map(|(start, pose)| pose.map(|pose| (start.id.clone(), pose)));
        let mechanics = board.mechanics.iter();
        let runes = program.runes.iter().filter_map(|rune| {
            let held = memories(rune.instance, rune.memory);
            (!held.is_empty()).then(|| (rune.id.clone(), (kind(rune.instance), held)))
        });
        let actors = state.actors.iter().enumerate().map(|(index, actor)| {
            let origin = match actor.origin.checked_sub(SPAWNED).zip(board.breed_of(actor).instance)
            {
                Some((number, instance)) => Origin::Made { kind: kind(instance), number },
                None => Origin::Placed(board.starts[usize::from(actor.origin)].id.clone()),
            };
            let (Actor { at, facing, presence, .. }, (first, layout)) =
                (*actor, program.actor_memory(index, actor));
            let (shut_in, memory) =
                (is_closed(board, state, at), layout.read(&state.words[first..]));
            PlayedActor { origin, at, facing, presence, shut_in, memory }
        });
        Self {
            variant: deal.variant,
            dealt: dealt.collect(),
            outcome: state.outcome,
            cells: played_cells(board, &deal.state(program), state),
            level: book.level_memory.read(&state.words),
            mechanics: mechanics
                .map(|it| (kind(it.instance), memories(it.instance, it.memory)))
                .collect(),
            runes: runes.collect(),
            actors: actors.collect(),
        }
    }

    pub fn actors(&self) -> usize {
        self.actors.len()
    }

    /// Whether that mechanic was on, and so has been started.
    pub fn had(&self, board: &Board, mechanic: &Mechanic) -> bool {
        self.mechanics.contains_key(&board.book.kind(board.instances[mechanic.instance].rule).id)
    }
}

fn played_cells(board: &Board, start: &State, state: &State) -> Vec<PlayedCell> {
    let patched: BTreeSet<Cell> =
        state.patches.iter().chain(&start.patches).map(|it| it.at).collect();
    let describe = |at| {
        let (played, (kind, settings)) =
            (state.cell(board, at), tile_of(board, start.cell(board, at)));
        let marks = bits(played.marks.into()).map(|it| board.book.catalogue.marks[it].id.clone());
        let (began, tile) = ((kind.clone(), settings.clone()), tile_of(board, played).0.clone());
        PlayedCell { at, began, tile, marks: marks.collect() }
    };
    patched.into_iter().map(describe).collect()
}

pub(super) fn tile_of(board: &Board, cell: Patch) -> (&Name, &Settings) {
    let kind = &board.book.catalogue.tiles[usize::from(cell.ground.kind)];
    (&kind.kind.id, &board.tile_settings[usize::from(cell.ground.settings)])
}

/// Whether a cell of the map is closed to wisps.
pub(super) fn is_closed(board: &Board, state: &State, at: Cell) -> bool {
    board.tags(state.cell(board, at)) & board.book.wisp.avoids != 0
}
