//! The room that a world's lobby shows: its first sandbox, under the starter design, always playing.
//! Nobody has its editors' token, so it never has anything to save.

use std::{sync::Arc, time::Instant};

use super::{Document, Edition, Opening, Room, ledger::Ledger, playback::Control};
use crate::{
    identity::Access,
    model::{RoomId, WorldId},
    protocol::{CloseCode, Farewell, LobbySandbox},
    world::{Stage, World},
};

const NO_SANDBOX: &str = "this world has no sandbox to watch";

/// It is the same after a restart, and no room that is made has a `-` in its id.
pub fn showcase_id(world: &WorldId) -> RoomId {
    let hash = blake3::hash(world.as_bytes()).to_hex();
    format!("lobby-{hash:.12}").parse().expect("a word and hex digits make an id")
}

/// How to watch the world's showcase, if it has one.
pub fn showcase_link(world: &Arc<World>) -> Option<LobbySandbox> {
    let stage = first_sandbox(world)?;
    Some(LobbySandbox {
        level: stage.level().clone(),
        name: stage.definition().name.clone(),
        room: showcase_id(world.id()),
        token: Access::for_spectators().watch,
    })
}

fn first_sandbox(world: &Arc<World>) -> Option<Stage> {
    let (level, _) = world.levels().find(|(_, level)| level.sandbox)?;
    Stage::new(world.clone(), level)
}

fn document(stage: &Stage) -> Document {
    Document::new(stage.world().name().into(), stage, Access::for_spectators())
}

impl Room {
    pub fn showcase(edition: Edition, opening: Opening) -> Result<Self, Farewell> {
        let stage = first_sandbox(&edition.world);
        let stage = stage.ok_or_else(|| Farewell::new(CloseCode::NoRoom, NO_SANDBOX))?;
        let id = showcase_id(edition.world.id());
        let room = Self::open(id, document(&stage), edition, None, opening);
        Ok(Self { is_showcase: true, ..room })
    }

    pub(super) fn check_showcase(&self) -> Result<(), Farewell> {
        if self.is_showcase && first_sandbox(&self.edition.world).is_none() {
            return Err(Farewell::new(CloseCode::NoRoom, NO_SANDBOX));
        }
        Ok(())
    }

    /// Takes the level and the starter design from a new edition.
    pub(super) fn renew_showcase(&mut self, now: Instant) {
        let Some(stage) = first_sandbox(&self.edition.world) else {
            for peer in self.roster.spectators() {
                self.dismiss(peer, CloseCode::NoRoom, NO_SANDBOX);
            }
            return;
        };
        let has_moved = stage.level() != self.document().level();
        if has_moved || stage.definition().design != *self.document().work().design() {
            self.ledger = Ledger::new(document(&stage), None, now);
            if has_moved {
                self.change_level(stage, now);
            } else {
                self.send_snapshots();
            }
        }
    }

    pub(super) fn keep_showcase_playing(&mut self, now: Instant) {
        if self.is_showcase && !self.playback.is_playing() {
            self.playback.control(Control::Play, now);
        }
    }
}
