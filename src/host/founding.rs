//! New rooms, from a level or from another room.

use std::sync::Arc;

use super::{
    Host, names,
    room_task::{Request, read_body},
};
use crate::{
    identity::{Access, BadKey, PlayerId, Secret},
    model::{Design, LevelId, Overlay, WorldId},
    protocol::{Farewell, NewFork, NewRoom, RoomMade},
    room::{Document, objection_to_map, objection_to_runes},
    saves::{Journal, StorageError},
    world::Stage,
};

#[derive(Debug, thiserror::Error)]
pub enum NewRoomError {
    #[error(transparent)]
    Key(#[from] BadKey),
    #[error("this server does not host the world `{0}`")]
    World(WorldId),
    #[error("that world has no level `{0}`")]
    Level(LevelId),
    #[error("{0}")]
    Large(String),
    /// The room to be forked turned the request away, as it would a connection.
    #[error("{}", .0.reason())]
    Source(Farewell),
    #[error("the checkpoint can't be read: {0}")]
    Checkpoint(String),
    #[error("this server is full: it keeps at most {0} rooms")]
    Full(usize),
    #[error("the room could not be saved: {0}")]
    Storage(#[from] StorageError),
}

impl Host {
    /// The room is durable by the time that this returns.
    pub async fn create_room(&self, request: NewRoom) -> Result<RoomMade, NewRoomError> {
        self.create_room_for(request, None).await
    }

    /// `design` takes the place of the level's starter design.
    pub async fn create_room_for(
        &self,
        request: NewRoom,
        design: Option<Design>,
    ) -> Result<RoomMade, NewRoomError> {
        self.furnish(request, design, None).await
    }

    /// A room on a made level: `own-*` to be edited, or `gallery-*` to be played as it is.
    pub async fn create_room_with(
        &self,
        key: Secret,
        world: WorldId,
        level: LevelId,
        overlay: Overlay,
        design: Option<Design>,
    ) -> Result<RoomMade, NewRoomError> {
        overlay.check().map_err(|error| NewRoomError::Large(error.to_string()))?;
        self.furnish(NewRoom { world, level: Some(level), key }, design, Some(overlay)).await
    }

    async fn furnish(
        &self,
        request: NewRoom,
        design: Option<Design>,
        overlay: Option<Overlay>,
    ) -> Result<RoomMade, NewRoomError> {
        let access = Access::new(PlayerId::of(&request.key)?);
        let world = self.worlds.get(&request.world).ok_or(NewRoomError::World(request.world))?;
        let level = request.level.unwrap_or_else(|| world.first_level().clone());
        let is_known = overlay.is_some() || level.is_own() || !level.is_made();
        let stage = Stage::new(world, &level).filter(|_| is_known);
        let stage = stage.ok_or(NewRoomError::Level(level))?;
        let overlay = overlay.unwrap_or_else(|| stage.first_overlay());
        let stage = stage.under(&overlay);
        let too_many = || objection_to_runes(design.as_ref()?, &self.limits);
        if let Some(objection) = objection_to_map(&stage, &self.limits).or_else(too_many) {
            return Err(NewRoomError::Large(objection));
        }
        let design = design.as_ref().unwrap_or(&stage.definition().design);
        self.found(Document::starting_with(design, overlay, names::room_name(), &stage, access))
            .await
    }

    /// The fork is durable by the time that this returns.
    pub async fn fork_room(self: &Arc<Self>, request: NewFork) -> Result<RoomMade, NewRoomError> {
        let NewFork { key, room, token, checkpoint } = request;
        let player = PlayerId::of(&key)?;
        let is_owner = self.is_owner(player, &room).await;
        let copy = self
            .ask(&room, |reply| Request::Fork(player, is_owner, token.clone(), checkpoint, reply));
        let (_, mut document) = copy.await.map_err(NewRoomError::Source)?;
        if let Some(checkpoint) = checkpoint {
            let body = read_body(&*self.storage, &room, checkpoint).await;
            document.start_from(*body.map_err(NewRoomError::Checkpoint)?);
        }
        self.found(*document).await
    }

    async fn found(&self, document: Document) -> Result<RoomMade, NewRoomError> {
        let _turn = self.founding.lock().await;
        if self.storage.count().await? >= self.limits.rooms {
            return Err(NewRoomError::Full(self.limits.rooms));
        }
        let made = RoomMade { room: names::room_id(), token: document.access.edit.clone() };
        Journal::create(&*self.storage, &made.room, &document).await?;
        Ok(made)
    }
}
