//! What players do in the gallery. Every score comes from a proof that is ordered here.

mod judge;
mod rescoring;

use std::sync::Arc;

use judge::Judge;
pub(super) use rescoring::{Rescoring, keep_scores_proved};
use tokio::task::spawn_blocking;

use super::{Host, NewRoomError, pool::Priority};
use crate::{
    gallery::{Entry, Exhibit, Owner, Refusal, StoreError},
    identity::{BadKey, PlayerId, Secret},
    model::{Design, LevelId, MAX_LABEL, WorldId},
    protocol::{
        GalleryId, GalleryLevel, GalleryPage, GalleryRoom, GallerySearch, Publication, RoomMade,
        Submission,
    },
    room::{objection_to_runes, tidy_name},
    world::World,
};

#[derive(Debug, thiserror::Error)]
pub enum GalleryError {
    #[error(transparent)]
    Key(#[from] BadKey),
    #[error("this server does not host the world `{0}`")]
    World(WorldId),
    /// The level, the design or the name won't do.
    #[error("{0}")]
    Unfit(String),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Room(#[from] NewRoomError),
}

impl From<StoreError> for GalleryError {
    fn from(error: StoreError) -> Self {
        Self::Refused(error.into())
    }
}

type Result<T> = std::result::Result<T, GalleryError>;

/// For work that grows with a level or a design.
async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> std::result::Result<T, String> + Send + 'static,
) -> Result<T> {
    let done = spawn_blocking(work).await;
    done.unwrap_or_else(|_| Err("the server stopped on an error".into()))
        .map_err(GalleryError::Unfit)
}

impl Host {
    async fn owner(&self, key: &Secret) -> Result<Owner> {
        Ok(self.gallery.owner_of(PlayerId::of(key)?).await?)
    }

    async fn signer(&self, key: &Secret, name: &str) -> Result<(Owner, String)> {
        let nameless = || GalleryError::Unfit("give a name to be known by in the gallery".into());
        Ok((self.owner(key).await?, tidy_name(name, MAX_LABEL).ok_or_else(nameless)?))
    }

    fn hosted(&self, world: WorldId) -> Result<Arc<World>> {
        self.worlds.get(&world).ok_or(GalleryError::World(world))
    }

    async fn entry(&self, design: Design) -> Result<Entry> {
        let objection = objection_to_runes(&design, &self.limits);
        aside(move || objection.map_or_else(|| Entry::new(design), Err)).await
    }

    pub async fn search_gallery(&self, search: GallerySearch) -> Result<GalleryPage> {
        let visitor = match &search.key {
            Some(key) => Some(self.owner(key).await?),
            None => None,
        };
        let worlds = self.worlds.all().map(|world| world.id().clone()).collect();
        Ok(self.gallery.search(search, Some(worlds), visitor).await?)
    }

    pub async fn view_level(&self, id: GalleryId, key: &Secret) -> Result<GalleryLevel> {
        let visitor = self.owner(key).await?;
        let world = self.hosted(self.gallery.world_of_level(id).await?)?;
        let level = self.gallery.view(id, world, visitor).await?;
        if level.proving > 0 {
            self.rescoring.ask_for(&level.card.world, id);
        }
        Ok(level)
    }

    /// With an `id`, it takes the place of that level, whose scores are then proved on it.
    pub async fn publish_level(
        &self,
        id: Option<GalleryId>,
        publication: Publication,
    ) -> Result<GalleryLevel> {
        let Publication { key, name, world, overlay, design, seed, remix_of } = publication;
        let (signer, world) = (self.signer(&key, &name).await?, self.hosted(world)?);
        self.gallery.may_publish(id, signer.0).await?;
        let (entry, side) = (self.entry(design.clone()).await?, self.limits.map_side);
        let (exhibit, judge) = aside(move || {
            overlay.check().map_err(|error| error.to_string())?;
            let exhibit = Exhibit::new(&world, &overlay, &design, remix_of)?;
            if exhibit.level.width().max(exhibit.level.height()) > side {
                return Err(format!("this server's maps are at most {side} cells a side"));
            }
            let judge = Judge::new(world, overlay, exhibit.terms.clone())?;
            Ok((exhibit, judge))
        })
        .await?;
        judge.admit(&entry.design)?;
        let finding = judge.prove(&self.pool, &entry.design, Priority::Room).await;
        if !finding.report.gold {
            judge.replay(&entry.design, seed, &finding.report).await?;
        }
        let score = Some(judge.score(entry, &finding.report)).filter(|it| !it.figures.is_empty());
        let id = self.gallery.publish(id, signer, exhibit, score).await?;
        self.view_level(id, &key).await
    }

    pub async fn withdraw_level(&self, id: GalleryId, key: &Secret) -> Result<()> {
        Ok(self.gallery.remove_level(id, Some(self.owner(key).await?)).await?)
    }

    pub async fn submit_design(
        &self,
        id: GalleryId,
        submission: Submission,
    ) -> Result<GalleryLevel> {
        let Submission { key, name, design } = submission;
        let (signer, level) = (self.signer(&key, &name).await?, self.gallery.playable(id).await?);
        let (world, entry) = (self.hosted(level.world)?, self.entry(design).await?);
        let judge = aside(move || Judge::new(world, level.overlay, level.terms)).await?;
        judge.admit(&entry.design)?;
        let finding = judge.prove(&self.pool, &entry.design, Priority::Room).await;
        let score = judge.score(entry, &finding.report);
        if score.figures.is_empty() {
            let summary = &finding.report.summary;
            return Err(GalleryError::Unfit(format!(
                "this design earns no place: that takes gold, or a bounded win by few runes. {summary}"
            )));
        }
        self.gallery.enter_score(id, signer, score).await?;
        self.view_level(id, &key).await
    }

    /// A room of the player's, with a copy of the level as it is now. Its loom is empty, unless
    /// the author has come to edit.
    pub async fn open_level(&self, id: GalleryId, request: GalleryRoom) -> Result<RoomMade> {
        let GalleryRoom { key, remix } = request;
        let found = self.gallery.playable(id).await?;
        let level = if remix {
            format!("own-remix-{id}")
        } else {
            format!("gallery-{id}-{}", found.revision)
        };
        let level: LevelId = level.parse().expect("words and numbers make an id");
        let design =
            if remix { self.gallery.own_design(id, self.owner(&key).await?).await? } else { None };
        let made = self.create_room_with(key, found.world, level, found.overlay, design).await?;
        if !remix {
            // The room is made, and worth more to the player than the count.
            let _ = self.gallery.count_play(id).await.inspect_err(|it| tracing::error!("{it}"));
        }
        Ok(made)
    }
}
