//! Carries a run over to another program: a changed design, overlay, level or set of rules.
//! Everything is matched by name, and what has no match is as a new run would have it.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::*;
use crate::model::{Cell, MAX_CREATURES, Name, PlacementId, Settings};

/// A run as it stood.
#[derive(Clone, Copy)]
pub struct Before<'a> {
    pub program: &'a Program,
    pub deal: &'a Deal,
    pub state: &'a State,
}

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
    before: Before,
    program: &Program,
    touched: &Touched,
    dice: &mut impl Dice,
) -> Carried {
    let old_starts = before.program.board.starts.iter().zip(&before.deal.poses).enumerate();
    let dealt: HashMap<&PlacementId, usize> = old_starts
        .filter(|(_, (start, pose))| pose.is_some() && !touched.actors.contains(&start.id))
        .map(|(index, (start, _))| (&start.id, index))
        .collect();
    let deal = carry_deal(before, &program.board, &dealt, dice);
    let mut state = deal.state(program);
    state.outcome = before.state.outcome;
    carry_cells(before, &program.board, touched, &mut state);
    carry_memory(before, program, &mut state);
    let displaced = carry_actors(before, program, &dealt, &mut state);
    Carried { deal, state, displaced }
}

fn carry_deal(
    before: Before,
    board: &Board,
    dealt: &HashMap<&PlacementId, usize>,
    dice: &mut impl Dice,
) -> Deal {
    let kept = Some(before.deal.variant).filter(|&variant| variant < board.variants);
    let variant = kept.unwrap_or_else(|| dice.pick(board.variants));
    let poses = board.starts.iter().map(|start| {
        let pose = dealt.get(&start.id).and_then(|&old| before.deal.poses[old]);
        let pose =
            pose.filter(|(at, facing)| start.at.contains(at) && start.facing.contains(facing));
        start.is_in(variant).then(|| pose.unwrap_or_else(|| start.draw(dice)))
    });
    Deal { variant, poses: poses.collect() }
}

fn tile_of(board: &Board, cell: Patch) -> (&Name, &Settings) {
    let kind = &board.book.catalogue.tiles[usize::from(cell.ground.kind)];
    (&kind.kind.id, &board.tile_settings[usize::from(cell.ground.settings)])
}

/// A cell keeps its played tile and its marks, unless the tile that it starts with has changed.
fn carry_cells(before: Before, board: &Board, touched: &Touched, state: &mut State) {
    let (old_board, catalogue) = (&*before.program.board, &board.book.catalogue);
    // The marks of a mechanic that is now off would never be wiped.
    let rules = board.instances.iter().map(|it| it.rule).chain(board.book.rules(Class::Rune));
    let tended = rules.fold(0, |marks, rule| marks | board.book.traits(rule).marks);
    let old_start = before.deal.state(before.program);
    let patched = before.state.patches.iter().chain(&old_start.patches);
    for at in patched.map(|patch| patch.at).collect::<BTreeSet<_>>() {
        if !board.holds(at) || touched.cells.contains(&at) {
            continue;
        }
        let (played, mut cell) = (before.state.cell(old_board, at), state.cell(board, at));
        if tile_of(old_board, old_start.cell(old_board, at)) != tile_of(board, cell) {
            continue;
        }
        if let Some(kind) = catalogue.tile(tile_of(old_board, played).0) {
            cell.ground.kind = kind as u16;
        }
        for old_mark in bits(played.marks.into()).map(|it| &old_board.book.catalogue.marks[it]) {
            let mark = catalogue.marks.iter().position(|mark| mark.id == old_mark.id);
            cell.marks |= mark.map_or(0, |mark| 1 << mark) & tended;
        }
        state.set_cell(board, cell);
    }
}

fn carry_memory(before: Before, program: &Program, state: &mut State) {
    let (old, old_words) = (before.program, &before.state.words);
    let (book, old_book) = (&program.board.book, &old.board.book);
    book.level_memory.carry(&mut state.words, &old_book.level_memory, old_words);
    let mut carry = |(instance, first): (usize, usize),
                     (old_instance, old_first): (usize, usize)| {
        let (instance, was) = (&program.instances[instance], &old.instances[old_instance]);
        if book.kind(instance.rule).id == old_book.kind(was.rule).id {
            instance.memory.carry(&mut state.words[first..], &was.memory, &old_words[old_first..]);
        }
    };
    for mechanic in &program.board.mechanics {
        for was in &old.board.mechanics {
            carry((mechanic.instance, mechanic.memory), (was.instance, was.memory));
        }
    }
    for rune in &program.runes {
        if let Ok(index) = old.runes.binary_search_by_key(&&rune.id, |was| &was.id) {
            let was = &old.runes[index];
            carry((rune.instance, rune.memory), (was.instance, was.memory));
        }
    }
}

fn carry_actors(
    before: Before,
    program: &Program,
    dealt: &HashMap<&PlacementId, usize>,
    state: &mut State,
) -> Vec<u8> {
    let (board, old_board, old_actors) =
        (&*program.board, &*before.program.board, &before.state.actors);
    let by_origin: HashMap<u16, usize> = old_actors.iter().map(|it| it.origin).zip(0..).collect();
    let is_closed = |board: &Board, state: &State, at: Cell| {
        !board.holds(at) || board.tags(state.cell(board, at)) & board.book.wisp.avoids != 0
    };
    let mut displaced = Vec::new();
    // Each actor, with the index that it had if it goes on.
    let mut actors = Vec::new();
    for fresh in std::mem::take(&mut state.actors) {
        let start = &board.starts[usize::from(fresh.origin)];
        let Some(&old_origin) = dealt.get(&start.id) else {
            actors.push((fresh, None));
            continue;
        };
        // A creature that a rule removed stays away.
        let Some(&index) = by_origin.get(&(old_origin as u16)) else { continue };
        let Actor { at, facing, presence, .. } = old_actors[index];
        let stuck = match start.thing {
            Thing::Wisp(number) => {
                let was_closed = is_closed(old_board, before.state, at) && board.holds(at);
                let stuck = is_closed(board, state, at) && !was_closed;
                displaced.extend(stuck.then_some(number));
                stuck
            }
            _ => !board.holds(at),
        };
        actors.push(if stuck {
            (fresh, None)
        } else {
            (Actor { at, facing, presence, ..fresh }, Some(index))
        });
    }
    for (index, &actor) in old_actors.iter().enumerate() {
        if actor.origin >= SPAWNED
            && board.holds(actor.at)
            && actors.len() - board.wisps.len() < MAX_CREATURES
            && let Some(was) = old_board.instance_of(&actor)
            && let Some(kind) = board.book.catalogue.creature(&old_board.book.kind(was.rule).id)
        {
            actors.push((Actor { breed: kind as u16 + 1, ..actor }, Some(index)));
        }
    }
    state.words.resize(program.creature_memory(actors.len()), 0);
    for (index, (actor, old_index)) in actors.into_iter().enumerate() {
        if let Some(old_index) = old_index {
            let (first, layout) = program.actor_memory(index, &actor);
            let (old_first, was) = before.program.actor_memory(old_index, &old_actors[old_index]);
            layout.carry(&mut state.words[first..], was, &before.state.words[old_first..]);
        }
        state.actors.push(actor);
    }
    displaced
}
