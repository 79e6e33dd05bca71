//! Proves scores again when their level or its rules have changed, one at a time, while no room is
//! waiting. What is stale follows from the hashes, so a restart loses none of the work to be done.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    sync::{Arc, Weak},
};

use tokio::sync::watch;
use tracing::error;

use super::{GalleryError, Judge, Result, aside};
use crate::{
    content::Hash,
    gallery::{Figures, Refusal, StaleScore},
    host::{Host, Worlds, pool::Priority},
    model::WorldId,
    murphy::Stop,
    protocol::GalleryId,
    room::Edition,
    world::{Usage, World},
};

/// For each world, the levels that somebody has found with stale scores.
pub struct Rescoring(BTreeMap<WorldId, watch::Sender<BTreeSet<GalleryId>>>);

impl Rescoring {
    pub fn new(worlds: &Worlds) -> Self {
        Self(worlds.all().map(|world| (world.id().clone(), watch::Sender::default())).collect())
    }

    pub(super) fn ask_for(&self, world: &WorldId, level: GalleryId) {
        if let Some(asked) = self.0.get(world) {
            asked.send_if_modified(|asked| asked.insert(level));
        }
    }
}

/// Starts a task for each world, which runs until the host stops.
pub fn keep_scores_proved(host: &Arc<Host>) {
    for (id, asked) in &host.rescoring.0 {
        let editions = host.worlds.follow(id).expect("it is hosted");
        let mut stopping = host.stopping.subscribe();
        let work = follow(Arc::downgrade(host), editions, asked.clone());
        tokio::spawn(async move {
            tokio::select! {
                _ = work => {}
                _ = stopping.wait_for(|is_stopping| *is_stopping) => {}
            }
        });
    }
}

async fn follow(
    host: Weak<Host>,
    mut editions: watch::Receiver<Edition>,
    asked: watch::Sender<BTreeSet<GalleryId>>,
) -> Option<()> {
    loop {
        let world = editions.borrow_and_update().world.clone();
        let rules = world.hash_of_all_rules();
        let changed = editions.wait_for(|edition| edition.world.hash_of_all_rules() != rules);
        tokio::select! {
            is_open = async { changed.await.is_ok() } => is_open.then_some(())?,
            gone = serve(&host, world, &asked) => return gone,
        }
    }
}

/// Goes through every level, those that are being looked at first, and then waits to be asked.
async fn serve(
    host: &Weak<Host>,
    world: Arc<World>,
    asked: &watch::Sender<BTreeSet<GalleryId>>,
) -> Option<()> {
    let store = host.upgrade()?.gallery.clone();
    let complain = |cause: &dyn std::fmt::Display| error!("scores can't be proved again: {cause}");
    let all = store.levels_of(world.id().clone()).await.inspect_err(|it| complain(it));
    let mut stale = Vec::new();
    for level in all.unwrap_or_default() {
        let count = store.review(level, world.clone()).await.inspect_err(|it| complain(it));
        stale.extend(count.is_ok_and(|count| count > 0).then_some(level));
    }
    let mut news = asked.subscribe();
    let mut too_slow = HashSet::new();
    loop {
        let mut next = None;
        asked.send_if_modified(|asked| {
            next = asked.pop_first();
            false
        });
        let Some(level) = next.or_else(|| stale.pop()) else {
            news.changed().await.ok()?;
            continue;
        };
        match rescore(&*host.upgrade()?, &world, level, &mut too_slow).await {
            Ok(()) | Err(GalleryError::Refused(Refusal::NoLevel(_))) => {}
            Err(cause) => complain(&cause),
        }
    }
}

/// A proof that runs out of time may have met a busy machine. Its score stays stale, and is kept in
/// `too_slow` until its level or the rules change, or the server restarts.
async fn rescore(
    host: &Host,
    world: &Arc<World>,
    id: GalleryId,
    too_slow: &mut HashSet<(i64, Hash)>,
) -> Result<()> {
    let level = host.gallery.playable(id).await?;
    if level.world != *world.id() || host.gallery.review(id, world.clone()).await? == 0 {
        return Ok(());
    }
    let (terms, rules) = (level.terms.clone(), world.clone());
    let judge = aside(move || Judge::new(rules, level.overlay, level.terms)).await.ok();
    let mut after = 0;
    while let Some(StaleScore { id: score, design }) = host.gallery.next_stale(id, after).await? {
        after = score;
        let (figures, basis) = match &judge {
            _ if too_slow.contains(&(score, terms.hash)) => continue,
            Some(judge) => {
                let report = &judge.prove(&host.pool, &design, Priority::Background).await.report;
                if report.stopped == Some(Stop::Time) {
                    too_slow.insert((score, terms.hash));
                    continue;
                }
                judge.figures(&design, report)
            }
            // The level no longer fits the rules.
            None => (Figures::default(), terms.basis(world, &Usage::of_design(&design))),
        };
        host.gallery.rescore(id, score, figures, basis).await?;
    }
    Ok(())
}
