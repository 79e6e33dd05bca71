//! A host's way back from the lobby into their campaign.

use std::time::Instant;

use super::{Event, Room, size::bytes_of};
use crate::{
    identity::{PlayerId, Secret},
    model::{LevelId, WorldId},
};

pub enum Resumption {
    /// The room is on its way to the level. This is the editors' token.
    Ready(Secret),
    /// Other editors are at work on another level.
    Busy,
    /// The room has never played that world's campaign, or can't go to the level.
    Unfit,
}

impl Room {
    /// The caller has seen to it that the room is `player`'s.
    pub fn carry_on(
        &mut self,
        player: PlayerId,
        world: &WorldId,
        level: &LevelId,
        now: Instant,
    ) -> Resumption {
        let head = self.ledger.head();
        let mut campaign = self.edition.world.levels().filter(|(_, it)| it.chapter.is_some());
        let has_played = head.world == *world && campaign.any(|(id, _)| head.work_on(id).is_some());
        drop(campaign);
        let Some(stage) = self.stage_of(level).ok().filter(|_| has_played) else {
            return Resumption::Unfit;
        };
        if head.level() != level {
            let everyone = self.roster.everyone();
            if everyone.iter().any(|(_, other, role)| *other != player && role.may_edit()) {
                return Resumption::Busy;
            }
            let way = head.way_to(&stage);
            self.ledger.visit(stage, way);
            let bytes = bytes_of(self.ledger.head().work());
            self.bytes_at_most = self.bytes_at_most.map(|bound| bound + bytes);
            self.handle(Event::Time, now);
        }
        Resumption::Ready(self.document().access.edit.clone())
    }
}
