//! Passes on what editors are doing: only the latest, and seldom enough for the crowd.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use super::{Effect, Room, size::bytes_of};
use crate::protocol::{Limits, PeerId, Presence, ServerMessage};

const GAP: Duration = Duration::from_millis(50);
/// Presence that goes out alone costs a write for each spectator, so the gap grows with them.
const GAP_PER_SPECTATOR: Duration = Duration::from_millis(2);
const LONGEST_GAP: Duration = Duration::from_secs(2);
/// Of the ids in one editor's selection.
const MAX_CHOSEN_BYTES: usize = 4 << 10;
/// A message takes no further editor once it is this large. The rest go first next time.
const MAX_NEWS_BYTES: usize = 16 << 10;

/// The time between two reports that keeps a client to a quarter of both its rates.
pub fn reporting_gap(limits: &Limits) -> Duration {
    let by_count = 1.0 / limits.message_rate.max(1) as f64;
    let by_size = MAX_CHOSEN_BYTES as f64 / limits.byte_rate.max(1) as f64;
    GAP.max(Duration::from_secs_f64(4.0 * by_count.max(by_size)))
}

fn merge(old: &mut Presence, new: &Presence) {
    fn renew<Part: Clone>(old: &mut Option<Part>, new: &Option<Part>) {
        if new.is_some() {
            old.clone_from(new);
        }
    }
    renew(&mut old.hand, &new.hand);
    renew(&mut old.chosen, &new.chosen);
    renew(&mut old.views, &new.views);
    renew(&mut old.pointing, &new.pointing);
}

/// What some audience has not been told yet.
#[derive(Default)]
struct Untold {
    news: BTreeMap<PeerId, Presence>,
    told: Option<Instant>,
    /// The last editor that there was room for.
    turn: Option<PeerId>,
}

impl Untold {
    fn deadline(&self, gap: Duration) -> Option<Instant> {
        self.told.filter(|_| !self.news.is_empty()).map(|told| told + gap)
    }

    fn is_due(&self, gap: Duration, now: Instant) -> bool {
        !self.news.is_empty() && self.deadline(gap).is_none_or(|deadline| deadline <= now)
    }

    fn take(&mut self, now: Instant) -> Vec<(PeerId, Presence)> {
        let mut waiting: Vec<_> = self.news.keys().copied().collect();
        let served = waiting.partition_point(|peer| Some(*peer) <= self.turn);
        waiting.rotate_left(served);
        let (mut taken, mut bytes) = (Vec::new(), 0);
        for peer in waiting {
            let news = self.news.remove(&peer).expect("it was just listed");
            bytes += bytes_of(&news);
            taken.push((peer, news));
            self.turn = Some(peer);
            if bytes >= MAX_NEWS_BYTES {
                break;
            }
        }
        self.told = Some(now);
        taken
    }
}

#[derive(Default)]
pub struct Presences {
    latest: BTreeMap<PeerId, Presence>,
    everyone: Untold,
    /// Editors don't wait for a crowd's turn.
    editors: Untold,
}

impl Presences {
    pub fn report(&mut self, peer: PeerId, mut news: Presence) {
        if let Some(chosen) = &mut news.chosen {
            let mut bytes = 0;
            chosen.retain(|id| {
                bytes += id.len() + 1;
                bytes <= MAX_CHOSEN_BYTES
            });
        }
        if news == Presence::default() {
            return;
        }
        for untold in [&mut self.everyone, &mut self.editors] {
            merge(untold.news.entry(peer).or_default(), &news);
        }
        merge(self.latest.entry(peer).or_default(), &Presence { pointing: None, ..news });
    }

    pub fn forget(&mut self, peer: PeerId) {
        for known in [&mut self.latest, &mut self.everyone.news, &mut self.editors.news] {
            known.remove(&peer);
        }
    }

    /// For someone who has just come, or has missed some.
    pub fn all(&self) -> Option<ServerMessage> {
        let editors: Vec<_> = self.latest.clone().into_iter().collect();
        (!editors.is_empty()).then_some(ServerMessage::Presence { editors })
    }
}

impl Room {
    fn crowd_gap(&self) -> Duration {
        (GAP_PER_SPECTATOR * self.head_count().1).clamp(GAP, LONGEST_GAP)
    }

    pub(super) fn presence_deadline(&self) -> Option<Instant> {
        let Presences { everyone, editors, .. } = &self.presences;
        everyone.deadline(self.crowd_gap()).into_iter().chain(editors.deadline(GAP)).min()
    }

    /// Call it last. Broadcasts in a row share one write, so next to another it costs nothing.
    pub(super) fn share_presence(&mut self, now: Instant) {
        let gap = self.crowd_gap();
        let Presences { everyone, editors, .. } = &mut self.presences;
        if everyone.news.is_empty() && editors.news.is_empty() {
            return;
        }
        let ride = self.effects.iter().rposition(|it| matches!(it, Effect::Broadcast(_)));
        if everyone.is_due(gap, now) || ride.is_some() && !everyone.news.is_empty() {
            let news = everyone.take(now);
            for (peer, _) in &news {
                editors.news.remove(peer);
            }
            if editors.news.is_empty() || editors.told.is_none() {
                editors.told = Some(now);
            }
            let effect = Effect::Broadcast(ServerMessage::Presence { editors: news });
            self.effects.insert(ride.map_or(self.effects.len(), |at| at + 1), effect);
        }
        if editors.is_due(GAP, now) {
            let news = ServerMessage::Presence { editors: editors.take(now) };
            self.send_to(self.roster.editors(), news);
        }
    }
}
