//! What a room won't take. A limit only ever stops growth, so a room that was saved under a higher
//! one still opens, and can shrink.

use super::{Room, making::objection_to_making, size::bytes_of};
use crate::{
    model::{self, Cell, Design, Edit, LevelId, Op, Property},
    protocol::Limits,
    world::Stage,
};

/// The designs and overlays of all of a room's levels together.
pub const MAX_ROOM_BYTES: usize = 32 << 20;

/// Why no room may go to `stage`.
pub fn objection_to_map(stage: &Stage, limits: &Limits) -> Option<String> {
    let (level, most) = (stage.definition(), limits.map_side);
    (level.width().max(level.height()) > most).then(|| {
        format!(
            "`{}` is too large: this server's maps are at most {most} cells a side",
            stage.level()
        )
    })
}

/// Why no room may take `design`.
pub fn objection_to_runes(design: &Design, Limits { runes, .. }: &Limits) -> Option<String> {
    (design.runes.len() > *runes).then(|| format!("that would make more than {runes} runes"))
}

fn room_is_full() -> String {
    format!("a room holds at most {} MiB, on all its levels together", MAX_ROOM_BYTES >> 20)
}

fn cells_filled_by(op: &Op) -> &[Cell] {
    match op.action() {
        Op::Paint { at, tile: Some(_) } => std::slice::from_ref(at),
        Op::DropActor { actor, .. } => std::slice::from_ref(&actor.at),
        Op::AddWisp { cells, .. } => cells,
        Op::Place { piece: Some(piece), .. } => &piece.at,
        _ => &[],
    }
}

fn may_grow(op: &&Op) -> bool {
    use Op::*;
    !matches!(
        op.action(),
        MoveRune { .. }
            | RemoveRune { .. }
            | RemoveThread { .. }
            | MoveNote { .. }
            | RemoveNote { .. }
            | ClearOverlay
    )
}

impl Room {
    /// A level that the room may go to.
    pub(super) fn stage_of(&self, level: &LevelId) -> Result<Stage, String> {
        let stage = Stage::new(self.edition.world.clone(), level);
        let stage = stage.ok_or_else(|| format!("this world has no level `{level}`"))?;
        if level.is_made() && self.ledger.head().work_on(level).is_none() {
            return Err(format!("this room has no level `{level}`"));
        }
        objection_to_map(&stage, &self.limits).map_or(Ok(stage), Err)
    }

    /// Whether its map is not for the room to change.
    pub(super) fn is_puzzle(&self, level: &LevelId) -> bool {
        let found = self.edition.world.level(level).or_else(|| self.playback.world().level(level));
        !level.is_own() && found.is_some_and(|level| !level.sandbox)
    }

    pub(super) fn objection_to(&mut self, edit: &Edit) -> Option<String> {
        self.objection_to_paint(edit).or_else(|| self.objection_to_growth(edit))
    }

    /// A level that has stopped being a sandbox may still be cleared of its paint.
    fn objection_to_paint(&self, Edit { level, ops, .. }: &Edit) -> Option<String> {
        if let Some(objection) = ops.iter().find_map(|op| objection_to_making(level, op)) {
            return Some(objection);
        }
        if ops.iter().any(|op| op.affects_the_map() && *op != Op::ClearOverlay)
            && self.is_puzzle(level)
        {
            return Some(format!("only a sandbox's map can be changed, and `{level}` is a puzzle"));
        }
        let side = self.limits.map_side;
        let is_too_wide = |op: &Op| matches!(op.action(), Op::SetLevel { to: Property::Size((x, y)) } if *x.max(y) > side);
        let is_off = ops.iter().flat_map(cells_filled_by).any(|at| at.0.max(at.1) >= side)
            || ops.iter().any(is_too_wide);
        is_off.then(|| format!("a map has at most {side} columns and rows"))
    }

    /// An operation is larger than what it adds. So nearly every edit is plainly within the limits,
    /// and only the rest are tried on a copy.
    fn objection_to_growth(&mut self, edit: &Edit) -> Option<String> {
        let head = self.ledger.head();
        let work = head.work_on(&edit.level)?;
        // An edit that needs a deleted design is rejected for that.
        let (_, design) = work.or_open(&edit.design);
        let (runes, most_runes) = (design.runes.len(), self.limits.runes);
        let added = edit.ops.iter().filter(|op| matches!(op.action(), Op::AddRune { .. })).count();
        let growth: usize = edit.ops.iter().filter(may_grow).map(bytes_of).sum();
        if growth == 0 {
            return None;
        }
        let bound = self.bytes_at_most.filter(|bound| bound + growth <= MAX_ROOM_BYTES);
        let bytes = bound.unwrap_or_else(|| head.bytes());
        self.bytes_at_most = Some(bytes + growth);
        if bytes + growth <= MAX_ROOM_BYTES && runes + added <= most_runes.max(runes) {
            return None;
        }

        let before = bytes_of(&(design, &work.overlay));
        let (mut design, mut overlay) = (design.clone(), work.overlay.clone());
        model::apply(&edit.ops, &mut design, &mut overlay).ok()?;
        if design.runes.len() > most_runes.max(runes) {
            return objection_to_runes(&design, &self.limits);
        }
        let grown = bytes_of(&(design, overlay)).saturating_sub(before);
        (grown > 0 && bytes + grown > MAX_ROOM_BYTES).then(room_is_full)
    }

    /// For one more design, which takes `bytes`.
    pub(super) fn objection_to_design(&mut self, design: &Design, bytes: usize) -> Option<String> {
        let bound = self.bytes_at_most.filter(|bound| bound + bytes <= MAX_ROOM_BYTES);
        let total = bound.unwrap_or_else(|| self.ledger.head().bytes()) + bytes;
        self.bytes_at_most = Some(total);
        objection_to_runes(design, &self.limits).or((total > MAX_ROOM_BYTES).then(room_is_full))
    }
}
