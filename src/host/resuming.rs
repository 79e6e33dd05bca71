//! Finds the room in which a player's campaign goes on.

use std::sync::Arc;

use super::{Host, room_task::Request};
use crate::{
    gallery::StoreError,
    identity::PlayerId,
    model::{LevelId, WorldId},
    protocol::RoomMade,
    room::Resumption,
};

/// Each has to be opened to be asked.
const MAX_ASKED: usize = 12;

impl Host {
    /// Takes the player's latest campaign room to `level`. Nothing if there is none, or it is busy.
    pub async fn resume(
        self: &Arc<Self>,
        player: PlayerId,
        world: WorldId,
        level: LevelId,
    ) -> Result<Option<RoomMade>, StoreError> {
        for hosted in self.gallery.hosted_rooms(player).await?.into_iter().take(MAX_ASKED) {
            let request = |reply| Request::Resume(player, world.clone(), level.clone(), reply);
            match self.ask(&hosted.room, request).await.map(|(_, answer)| answer) {
                Ok(Resumption::Ready(token)) => {
                    return Ok(Some(RoomMade { room: hosted.room, token }));
                }
                Ok(Resumption::Busy) => break,
                Ok(Resumption::Unfit) | Err(_) => {}
            }
        }
        Ok(None)
    }
}
