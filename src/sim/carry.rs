//! Carries a run over to another program: a changed design, overlay, level or set of rules.
//! Everything is matched by name, and what has no match is as a new run would have it.
//!
//! A portrait may have come from a disk, so nothing in it is taken to be in range.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::{
    portrait::{Origin, is_closed, tile_of},
    *,
};
use crate::model::{Cell, MAX_CREATURES, PlacementId};

/// What editors have just painted or dropped. It starts afresh even where it reads as before.
#[derive(Default)]
pub struct Touched {
    pub cells: BTreeSet<Cell>,
    pub actors: BTreeSet<PlacementId>,
}

pub struct Carried {
    pub deal: Deal,
    pub state: State,
    /// The numbers of wisps whose cell is gone or now closed to them. They are at their starts.
    pub displaced: Vec<u8>,
}

pub fn carry(
    before: &Portrait,
    program: &Program,
    touched: &Touched,
    dice: &mut impl Dice,
) -> Carried {
    let deal = carry_deal(before, &program.board, touched, dice);
    let mut state = deal.state(program);
    state.outcome = before.outcome;
    carry_cells(before, &program.board, touched, &mut state);
    carry_memory(before, program, &mut state);
    let displaced = carry_actors(before, program, touched, &mut state);
    Carried { deal, state, displaced }
}

fn carry_deal(before: &Portrait, board: &Board, touched: &Touched, dice: &mut impl Dice) -> Deal {
    let kept = Some(before.variant).filter(|&variant| variant < board.variants);
    let variant = kept.unwrap_or_else(|| dice.pick(board.variants));
    let poses = board.starts.iter().map(|start| {
        let pose = before.dealt.get(&start.id).filter(|_| !touched.actors.contains(&start.id));
        let pose =
            pose.filter(|(at, facing)| start.at.contains(at) && start.facing.contains(facing));
        start.is_in(variant).then(|| pose.copied().unwrap_or_else(|| start.draw(dice)))
    });
    Deal { variant, poses: poses.collect() }
}

/// A cell keeps its played tile and its marks, unless the tile that it starts with has changed.
fn carry_cells(before: &Portrait, board: &Board, touched: &Touched, state: &mut State) {
    let catalogue = &board.book.catalogue;
    // The marks of a mechanic that is now off would never be wiped.
    let rules = board.instances.iter().map(|it| it.rule).chain(board.book.rules(Class::Rune));
    let tended = rules.fold(0, |marks, rule| marks | board.book.traits(rule).marks);
    for played in &before.cells {
        if !board.holds(played.at) || touched.cells.contains(&played.at) {
            continue;
        }
        let mut cell = state.cell(board, played.at);
        if (&played.began.0, &played.began.1) != tile_of(board, cell) {
            continue;
        }
        if let Some(kind) = catalogue.tile(&played.tile) {
            cell.ground.kind = kind as u16;
        }
        for name in &played.marks {
            let mark = catalogue.marks.iter().position(|mark| mark.id == *name);
            cell.marks |= mark.map_or(0, |mark| 1 << mark) & tended;
        }
        state.set_cell(board, cell);
    }
}

fn carry_memory(before: &Portrait, program: &Program, state: &mut State) {
    let book = &program.board.book;
    book.level_memory.fill(&mut state.words, &before.level);
    for mechanic in &program.board.mechanics {
        let instance = &program.instances[mechanic.instance];
        if let Some(held) = before.mechanics.get(&book.kind(instance.rule).id) {
            instance.memory.fill(&mut state.words[mechanic.memory..], held);
        }
    }
    for rune in &program.runes {
        let instance = &program.instances[rune.instance];
        if let Some((kind, held)) = before.runes.get(&rune.id)
            && *kind == book.kind(instance.rule).id
        {
            instance.memory.fill(&mut state.words[rune.memory..], held);
        }
    }
}

fn carry_actors(
    before: &Portrait,
    program: &Program,
    touched: &Touched,
    state: &mut State,
) -> Vec<u8> {
    let board = &*program.board;
    let mut placed = HashMap::default();
    for played in &before.actors {
        if let Origin::Placed(id) = &played.origin {
            placed.insert(id, played);
        }
    }
    let mut displaced = Vec::new();
    // Each actor, with its memory if it goes on.
    let mut actors = Vec::new();
    for fresh in std::mem::take(&mut state.actors) {
        let start = &board.starts[usize::from(fresh.origin)];
        if !before.dealt.contains_key(&start.id) || touched.actors.contains(&start.id) {
            actors.push((fresh, None));
            continue;
        }
        let wisp = if let Thing::Wisp(number) = start.thing { Some(number) } else { None };
        let Some(played) = placed.get(&start.id) else {
            // A creature that a rule removed stays away.
            actors.extend(wisp.map(|_| (fresh, None)));
            continue;
        };
        let (at, facing, presence) = (played.at, played.facing, played.presence);
        if !board.holds(at) || wisp.is_some() && is_closed(board, state, at) && !played.shut_in {
            displaced.extend(wisp);
            actors.push((fresh, None));
        } else {
            actors.push((Actor { at, facing, presence, ..fresh }, Some(&played.memory)));
        }
    }
    let mut taken = vec![false; MAX_CREATURES];
    for played in &before.actors {
        let (at, facing, presence) = (played.at, played.facing, played.presence);
        if let Origin::Made { kind, number } = &played.origin
            && board.holds(at)
            && actors.len() - board.wisps.len() < MAX_CREATURES
            && let Some(kind) = board.book.catalogue.creature(kind)
            && let Some(is_taken @ false) = taken.get_mut(usize::from(*number))
        {
            *is_taken = true;
            let (breed, origin) = (kind as u16 + 1, SPAWNED + number);
            let actor = Actor { at, facing, presence, breed, origin, wishes: 0 };
            actors.push((actor, Some(&played.memory)));
        }
    }
    state.words.resize(program.creature_memory(actors.len()), 0);
    for (index, (actor, memory)) in actors.into_iter().enumerate() {
        if let Some(memory) = memory {
            let (first, layout) = program.actor_memory(index, &actor);
            layout.fill(&mut state.words[first..], memory);
        }
        state.actors.push(actor);
    }
    displaced
}
