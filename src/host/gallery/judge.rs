//! Proves and replays designs on one published level, just as a room on that level would.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::{GalleryError, Result, aside};
use crate::{
    gallery::{Basis, Entry, Figures, Score, Terms},
    host::pool::{News, Pool, Priority, Ticket},
    model::{Design, Level, MAX_LIMIT, Outcome, Overlay},
    murphy::Report,
    room::{Finding, ProofJob, ProofKey, Run},
    world::{Stage, Usage, World},
};

const REPLAY_TIME: Duration = Duration::from_secs(10);

pub struct Judge {
    stage: Stage,
    overlay: Overlay,
    level: Level,
    terms: Terms,
}

impl Judge {
    /// Fails with why the level does not fit the rules.
    pub fn new(
        world: Arc<World>,
        overlay: Overlay,
        terms: Terms,
    ) -> std::result::Result<Self, String> {
        let level = overlay.to_level(world.catalogue())?;
        let id = "gallery-level".parse().expect("words make an id");
        let stage = Stage::new(world, &id).expect("every world has the base of made levels");
        Ok(Self { stage, overlay, level, terms })
    }

    pub fn admit(&self, design: &Design) -> Result<()> {
        self.level.objection_to(design).map_or(Ok(()), |it| Err(GalleryError::Unfit(it)))
    }

    /// Dropping the future cancels the proof.
    pub async fn prove(&self, pool: &Pool, design: &Design, priority: Priority) -> Arc<Finding> {
        let (stage, overlay) = (self.stage.clone(), self.overlay.clone());
        let key = ProofKey::of_stage(&stage).with(design, &overlay);
        let job = ProofJob { key, stage, design: design.clone(), overlay };
        let mut ticket = Some(pool.order(job, priority));
        loop {
            if let (_, News::Proved(finding)) = Ticket::news_of(&mut ticket).await {
                return finding;
            }
        }
    }

    pub fn figures(&self, design: &Design, report: &Report) -> (Figures, Basis) {
        let basis = self.terms.basis(self.stage.world(), &Usage::of_design(design));
        (Figures::of(report, &self.level, design), basis)
    }

    pub fn score(&self, entry: Entry, report: &Report) -> Score {
        let (figures, basis) = self.figures(&entry.design, report);
        Score { entry, figures, basis, world: self.stage.world().clone() }
    }

    /// Succeeds if the design wins the run of that seed. `report` tells why it has no gold.
    pub async fn replay(&self, design: &Design, seed: Option<u32>, report: &Report) -> Result<()> {
        let Some(seed) = seed else {
            return Err(GalleryError::Unfit(format!(
                "a level needs a design that earns gold on it, or a run that is won. {}",
                report.summary
            )));
        };
        let (stage, design, overlay) = (self.stage.clone(), design.clone(), self.overlay.clone());
        aside(move || {
            let (began, mut run) = (Instant::now(), Run::new(stage, &design, &overlay, seed));
            while run.steps() < MAX_LIMIT.into() && began.elapsed() < REPLAY_TIME {
                if run.step().is_none() {
                    break;
                }
            }
            let end = match (run.outcome(), run.fault()) {
                (Some(Outcome::Won), _) => return Ok(()),
                (Some(Outcome::Lost), _) => "is lost",
                (None, Some(_)) => "stops on a rule's error",
                (None, None) => "is still going",
            };
            Err(format!("replayed, the run of seed {seed} {end} after {} steps", run.steps()))
        })
        .await
    }
}
