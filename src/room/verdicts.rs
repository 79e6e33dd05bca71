//! Keeps a verdict on what is on the loom, and shows its failing run to those who ask.

use std::{
    collections::BTreeSet,
    sync::Arc,
    time::{Duration, Instant},
};

use super::{
    Effect, Room,
    playback::Control,
    proof::{Finding, ProofJob, ProofKey},
};
use crate::{
    murphy::Report,
    protocol::{PeerId, Proving, ServerMessage},
};

/// How long a change waits for the next, before it is proved.
pub const QUIET: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct Verdicts {
    /// The last finding on this level, and what it was for.
    last: Option<(ProofKey, Arc<Finding>)>,
    /// Only while `last` is missing or stale.
    awaited: Option<Awaited>,
    /// Kept, since a large map is slow to hash and seldom changes.
    stage_key: Option<ProofKey>,
    /// Nothing that could matter has changed since the key was last worked out.
    is_reviewed: bool,
    /// Those who have been sent the failing run, which is too large to send at every asking.
    shown: BTreeSet<PeerId>,
}

struct Awaited {
    key: ProofKey,
    /// When to ask, unless that is done.
    due: Option<Instant>,
    progress: Proving,
}

impl Verdicts {
    pub fn report(&self) -> Option<Box<Report>> {
        self.last.as_ref().map(|(_, finding)| Box::new(finding.report.clone()))
    }

    /// The report on what is on the loom now, with the key that tells it from others.
    pub fn fresh(&self) -> Option<(ProofKey, &Report)> {
        let (key, finding) = self.last.as_ref().filter(|_| self.awaited.is_none())?;
        Some((*key, &finding.report))
    }

    pub fn proving(&self) -> Option<Proving> {
        self.awaited.as_ref().map(|awaited| awaited.progress)
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.awaited.as_ref()?.due
    }

    pub fn design_changed(&mut self) {
        self.is_reviewed = false;
    }

    pub fn stage_changed(&mut self) {
        (self.is_reviewed, self.stage_key) = (false, None);
    }

    pub fn forget(&mut self, peer: PeerId) {
        self.shown.remove(&peer);
    }

    fn awaits(&mut self, key: ProofKey) -> Option<&mut Awaited> {
        self.awaited.as_mut().filter(|awaited| awaited.key == key && awaited.due.is_none())
    }
}

impl Room {
    /// Marks the verdict stale if it is, and asks for a proof once things have been quiet.
    pub(super) fn review_verdict(&mut self, now: Instant) {
        if !std::mem::replace(&mut self.verdicts.is_reviewed, true) {
            let news = self.reconsider(now);
            self.effects.extend(news.map(Effect::Broadcast));
        }
        if let Some(Awaited { key, due, .. }) = &mut self.verdicts.awaited
            && due.take_if(|due| *due <= now).is_some()
        {
            let (stage, work) = (self.playback.run().stage().clone(), self.ledger.durable().work());
            let (design, overlay) = (work.design().clone(), work.overlay.clone());
            self.effects.push(Effect::Prove(Box::new(ProofJob {
                key: *key,
                stage,
                design,
                overlay,
            })));
        }
    }

    /// Gives what everyone should be told.
    fn reconsider(&mut self, now: Instant) -> Option<ServerMessage> {
        let (stage, work) = (self.playback.run().stage(), self.ledger.durable().work());
        let verdicts = &mut self.verdicts;
        let made = stage.under(&work.overlay);
        let key = (!made.definition().sandbox && made.definition().has_a_wisp()).then(|| {
            let stage_key = verdicts.stage_key.get_or_insert_with(|| ProofKey::of_stage(stage));
            stage_key.with(work.design(), &work.overlay)
        });
        let last = verdicts.last.as_ref().map(|(key, _)| *key);
        if key == verdicts.awaited.as_ref().map(|awaited| awaited.key).or(last) {
            return None;
        }
        let told = verdicts.proving();
        self.stop_proving();
        let Some(key) = key.filter(|key| Some(*key) != last) else {
            self.verdicts.last.take_if(|_| key.is_none());
            return Some(self.announce_verdict());
        };
        let progress = Proving::default();
        self.verdicts.awaited = Some(Awaited { key, due: Some(now + QUIET), progress });
        (told != Some(progress)).then_some(ServerMessage::Proving(progress))
    }

    fn stop_proving(&mut self) {
        if self.verdicts.awaited.take().is_some_and(|awaited| awaited.due.is_none()) {
            self.effects.push(Effect::StopProving);
        }
    }

    fn announce_verdict(&mut self) -> ServerMessage {
        self.verdicts.shown.clear();
        ServerMessage::Verdict { report: self.verdicts.report() }
    }

    /// Nothing is proved for an empty room. Whoever comes next starts it again.
    pub(super) fn rest_verdict(&mut self) {
        self.stop_proving();
        self.verdicts.is_reviewed = false;
    }

    /// For another level. The snapshots that follow tell of it.
    pub(super) fn renew_verdict(&mut self, now: Instant) {
        self.stop_proving();
        self.verdicts = Verdicts::default();
        self.reconsider(now);
    }

    pub(super) fn proof_advanced(&mut self, key: ProofKey, progress: Proving) {
        if let Some(awaited) = self.verdicts.awaits(key) {
            awaited.progress = progress;
            self.broadcast(ServerMessage::Proving(progress));
        }
    }

    pub(super) fn proved(&mut self, key: ProofKey, finding: Arc<Finding>) {
        if self.verdicts.awaits(key).is_some() {
            self.effects.extend(finding.report.fault.clone().map(Effect::Fault));
            (self.verdicts.last, self.verdicts.awaited) = (Some((key, finding)), None);
            let news = self.announce_verdict();
            self.broadcast(news);
        }
    }

    pub(super) fn show_failure(&mut self, peer: PeerId, everyone: bool, now: Instant) {
        let Verdicts { last, awaited, shown, .. } = &mut self.verdicts;
        let fresh = last.as_ref().filter(|_| awaited.is_none());
        let run = fresh.and_then(|(key, finding)| Some((*key, finding.failing_run.clone()?)));
        let refusal = match run {
            None if awaited.is_some() => "the design is still being proved",
            None => "no failing run is known",
            Some((key, (script, _))) if everyone => {
                return self.control(Control::Enact(key, script), now);
            }
            Some((_, (_, steps))) if shown.insert(peer) => {
                return self.send(peer, ServerMessage::FailingRun { steps });
            }
            Some(_) => "this failing run has been sent already",
        };
        self.refuse(peer, refusal.into());
    }
}
