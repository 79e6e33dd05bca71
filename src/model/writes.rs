//! What each operation writes, whether that still stands, and what takes it back.
//!
//! A *plain* operation gives one property one value. Every other comes down to plain ones, in
//! [`Bench::carry_out`]. A new plain operation needs an arm in [`Bench::present`], in
//! [`Bench::write`] and in `marks.rs`, and can then be undone. `client/src/model/writes.ts` is this
//! file's twin.

use std::collections::{BTreeSet, HashMap};

use super::{marks::Marks, *};

/// A design and an overlay, while one edit is applied to them.
struct Bench<'a, Witness> {
    design: &'a mut Design,
    overlay: &'a mut Overlay,
    /// The threads on each rune that the edit may remove, so that a large deletion stays linear.
    ties: HashMap<RuneId, BTreeSet<Thread>>,
    /// What an undo found changed. A gesture may have passed through the very value that a friend
    /// then chose, so its earlier writes there must not be taken to stand.
    fallen: Marks,
    /// Is shown each write, and the operation that would take it back.
    witness: Witness,
}

pub(super) fn carry_out(
    ops: &[Op],
    design: &mut Design,
    overlay: &mut Overlay,
    witness: impl FnMut(&Op, Op),
) {
    let at_stake = |op: &Op| match op {
        Op::Undo { did, .. } => match &**did {
            Op::AddRune { id, .. } => Some(id.clone()),
            _ => None,
        },
        _ => None,
    };
    let removed = |op: &Op| match op.action() {
        Op::RemoveRune { id } => Some(id.clone()),
        _ => None,
    };
    let watched = ops.iter().flat_map(|op| [at_stake(op), removed(op)]).flatten();
    let mut ties: HashMap<_, _> = watched.map(|id| (id, BTreeSet::new())).collect();
    if !ties.is_empty() {
        design.threads.iter().for_each(|thread| tie(&mut ties, thread, true));
    }
    let mut bench = Bench { design, overlay, ties, fallen: Marks::default(), witness };
    ops.iter().for_each(|op| bench.carry_out(op));
}

fn tie(ties: &mut HashMap<RuneId, BTreeSet<Thread>>, thread: &Thread, is_there: bool) {
    for end in [&thread.from, &thread.to] {
        match ties.get_mut(end) {
            Some(threads) if is_there => _ = threads.insert(thread.clone()),
            Some(threads) => _ = threads.remove(thread),
            None => {}
        }
    }
}

impl<Witness: FnMut(&Op, Op)> Bench<'_, Witness> {
    fn carry_out(&mut self, op: &Op) {
        match op {
            Op::Undo { did, back } => {
                if !self.fallen.meets(did) && self.stands(did) {
                    self.carry_out(back);
                } else {
                    self.fallen.mark(did);
                }
            }
            Op::AddRune { id, .. } if self.design.runes.contains_key(id) => {}
            Op::AddNote { id, .. } if self.design.notes.contains_key(id) => {}
            Op::RemoveRune { id } => {
                for thread in self.ties[id].clone() {
                    self.write(&Op::RemoveThread { thread });
                }
                self.write(op);
            }
            Op::AddWisp { claim, numbers, cells, facing } => {
                let mut ids = numbers.iter().map(|number| PlacementId::of_wisp(*number));
                let Some(id) = ids.find(|id| self.dropped(id).is_none()) else { return };
                let starts: Vec<Cell> = self.overlay.wisps().map(|(_, wisp)| wisp.at).collect();
                let free = cells.iter().find(|at| !starts.contains(at));
                let Some(&at) = free.or(cells.first()) else { return };
                let (kind, claim) = (WISP.parse().expect("it is a name"), Some(claim.clone()));
                let actor = Dropped { kind, at, facing: *facing, settings: Settings::new(), claim };
                self.write(&Op::DropActor { id, actor });
            }
            // A dropped creature leaves nothing behind. A wisp's id may hide one of the level's.
            Op::RemoveActor { id } => {
                let hidden = id.wisp().is_some() || self.dropped(id).is_none();
                self.write(&Op::ResetActor { id: id.clone(), hidden });
            }
            Op::ClearOverlay => {
                let empty = Design::default();
                let bare = Overlay { plan: self.overlay.plan.clone(), ..Overlay::default() };
                for op in diff((&empty, self.overlay), (&empty, &bare)) {
                    self.write(&op);
                }
            }
            plain => self.write(plain),
        }
    }

    fn dropped(&self, id: &PlacementId) -> Option<&Dropped> {
        self.overlay.actors.get(id)?.as_ref()
    }

    /// A rune stands only while it is bare, or taking it back would take a friend's thread too.
    fn stands(&self, did: &Op) -> bool {
        let is_tied = matches!(did, Op::AddRune { id, .. } if !self.ties[id].is_empty());
        !is_tied && self.present(did).as_ref() == Some(did)
    }

    /// The operation that gives the property which `op` writes the value that it has now.
    /// There is none if the property is one of a rune or note that is gone, or `op` is not plain.
    fn present(&self, op: &Op) -> Option<Op> {
        let Design { runes, notes, .. } = &*self.design;
        Some(match op {
            Op::AddRune { id, .. } | Op::RemoveRune { id } => match runes.get(id) {
                Some(rune) => Op::AddRune { id: id.clone(), rune: rune.clone() },
                None => Op::RemoveRune { id: id.clone() },
            },
            Op::MoveRune { id, .. } => Op::MoveRune { id: id.clone(), at: runes.get(id)?.at },
            Op::SetRune { id, setting, .. } => {
                let value = runes.get(id)?.settings.get(setting).cloned();
                Op::SetRune { id: id.clone(), setting: setting.clone(), value }
            }
            Op::MuteRune { id, .. } => Op::MuteRune { id: id.clone(), muted: runes.get(id)?.muted },
            Op::LabelRune { id, .. } => {
                Op::LabelRune { id: id.clone(), label: runes.get(id)?.label.clone() }
            }
            Op::AddNote { id, .. } | Op::RemoveNote { id } => match notes.get(id) {
                Some(note) => Op::AddNote { id: id.clone(), note: note.clone() },
                None => Op::RemoveNote { id: id.clone() },
            },
            Op::MoveNote { id, .. } => Op::MoveNote { id: id.clone(), at: notes.get(id)?.at },
            Op::WriteNote { id, .. } => {
                Op::WriteNote { id: id.clone(), text: notes.get(id)?.text.clone() }
            }
            Op::AddThread { thread } | Op::RemoveThread { thread } => {
                runes.get(&thread.from).and(runes.get(&thread.to))?;
                if self.design.threads.contains(thread) {
                    Op::AddThread { thread: thread.clone() }
                } else {
                    Op::RemoveThread { thread: thread.clone() }
                }
            }
            Op::Paint { at, .. } => {
                Op::Paint { at: *at, tile: self.overlay.tiles.get(at).cloned() }
            }
            Op::DropActor { id, .. } | Op::ResetActor { id, .. } => self.overlay.actor_as_op(id),
            Op::SetLevel { to } => Op::SetLevel { to: self.overlay.plan.get(to) },
            Op::Place { id, .. } => {
                Op::Place { id: id.clone(), piece: self.overlay.pieces.get(id).cloned() }
            }
            Op::AddWisp { .. } | Op::RemoveActor { .. } | Op::ClearOverlay | Op::Undo { .. } => {
                return None;
            }
        })
    }

    fn write(&mut self, op: &Op) {
        let Some(back) = self.present(op) else { return };
        (self.witness)(op, back);
        let (Design { runes, threads, notes }, Overlay { tiles, actors, plan, pieces }) =
            (&mut *self.design, &mut *self.overlay);
        match op.clone() {
            Op::AddRune { id, rune } => _ = runes.insert(id, rune),
            Op::RemoveRune { id } => _ = runes.remove(&id),
            Op::MoveRune { id, at } => _ = runes.entry(id).and_modify(|rune| rune.at = at),
            Op::SetRune { id, setting, value } => {
                runes.entry(id).and_modify(|rune| match value {
                    Some(value) => _ = rune.settings.insert(setting, value),
                    None => _ = rune.settings.remove(&setting),
                });
            }
            Op::MuteRune { id, muted } => _ = runes.entry(id).and_modify(|it| it.muted = muted),
            Op::LabelRune { id, label } => _ = runes.entry(id).and_modify(|it| it.label = label),
            Op::AddNote { id, note } => _ = notes.insert(id, note),
            Op::MoveNote { id, at } => _ = notes.entry(id).and_modify(|note| note.at = at),
            Op::WriteNote { id, text } => _ = notes.entry(id).and_modify(|note| note.text = text),
            Op::RemoveNote { id } => _ = notes.remove(&id),
            Op::AddThread { thread } => {
                tie(&mut self.ties, &thread, true);
                threads.insert(thread);
            }
            Op::RemoveThread { thread } => {
                tie(&mut self.ties, &thread, false);
                threads.remove(&thread);
            }
            Op::Paint { at, tile: Some(tile) } => _ = tiles.insert(at, tile),
            Op::Paint { at, tile: None } => _ = tiles.remove(&at),
            Op::DropActor { id, actor } => _ = actors.insert(id, Some(actor)),
            Op::ResetActor { id, hidden: true } => _ = actors.insert(id, None),
            Op::ResetActor { id, hidden: false } => _ = actors.remove(&id),
            Op::SetLevel { to } => plan.set(to),
            Op::Place { id, piece: Some(piece) } => _ = pieces.insert(id, piece),
            Op::Place { id, piece: None } => _ = pieces.remove(&id),
            Op::AddWisp { .. } | Op::RemoveActor { .. } | Op::ClearOverlay | Op::Undo { .. } => {}
        }
    }
}

impl Overlay {
    /// The operation that would make the entry for `id` what it is.
    pub(super) fn actor_as_op(&self, id: &PlacementId) -> Op {
        match self.actors.get(id) {
            Some(Some(actor)) => Op::DropActor { id: id.clone(), actor: actor.clone() },
            entry => Op::ResetActor { id: id.clone(), hidden: entry.is_some() },
        }
    }
}

/// Applies `ops`, and gives the edit that takes them back. The server never needs it: clients work
/// it out, and are tested against this.
#[cfg(test)]
pub fn apply_and_invert(ops: &[Op], design: &mut Design, overlay: &mut Overlay) -> Vec<Op> {
    let mut inverse = Vec::new();
    carry_out(ops, design, overlay, |did, back| {
        if *did != back {
            inverse.push(Op::Undo { did: Box::new(did.clone()), back: Box::new(back) });
        }
    });
    inverse.reverse();
    inverse
}
