//! Levels that a room makes for itself.

use std::time::Instant;

use super::{Change, Room, size::bytes_of};
use crate::{
    model::{Design, LevelId, Op, Overlay},
    protocol::PeerId,
    world::Stage,
};

pub const MAX_MADE_LEVELS: usize = 32;

/// Why `op` is not one for `level`: made levels have pieces and properties, and others have neither.
pub fn objection_to_making(level: &LevelId, op: &Op) -> Option<String> {
    let is_making = matches!(op.action(), Op::SetLevel { .. } | Op::Place { .. });
    let fits_both = matches!(op.action(), Op::Paint { .. } | Op::ClearOverlay);
    let objection = match (level.is_own(), level.is_made()) {
        _ if !op.affects_the_map() => return None,
        (true, _) if !is_making && !fits_both => "wisps and creatures are put on it with `place`",
        (false, true) => "it is from the gallery, so remix it to change it",
        (false, false) if is_making => "it has a file, so remix it to change it",
        _ => return None,
    };
    Some(format!("that edit does not fit the level `{level}`: {objection}"))
}

impl Room {
    pub(super) fn make_level(
        &mut self,
        peer: PeerId,
        remix: bool,
        now: Instant,
    ) -> Result<(), String> {
        let head = self.ledger.head();
        if head.made_levels().count() >= MAX_MADE_LEVELS {
            return Err(format!("a room makes at most {MAX_MADE_LEVELS} levels"));
        }
        let level = (1..).map(LevelId::own).find(|level| head.work_on(level).is_none());
        let level = level.expect("there is no last number");
        let stage = Stage::new(self.edition.world.clone(), &level).expect("every world has it");
        let (design, overlay) = if remix {
            (head.work().design().clone(), self.copy_of_the_level()?)
        } else {
            (Design::default(), stage.first_overlay())
        };
        self.roster.allowance(peer).check(now)?;
        if let Some(objection) = self.objection_to_design(&design, bytes_of(&(&design, &overlay))) {
            return Err(objection);
        }
        self.go_by(Change::Begin { level, design, overlay: overlay.into() }, peer, stage, now);
        Ok(())
    }

    fn copy_of_the_level(&self) -> Result<Overlay, String> {
        let (id, overlay) = (self.ledger.head().level(), &self.ledger.head().work().overlay);
        if id.is_made() {
            return Ok(overlay.clone());
        }
        let world = self.older_world().unwrap_or(&self.edition.world);
        let level = world.level(id).ok_or_else(|| format!("this world has no level `{id}`"))?;
        let mut copy = overlay.over(level, world.catalogue());
        // A remix is not a part of the campaign.
        (copy.plan.chapter, copy.plan.order) = (None, Overlay::default().plan.order);
        copy.check().map_err(|error| format!("this level can't be remixed: {error}"))?;
        Ok(copy)
    }
}
