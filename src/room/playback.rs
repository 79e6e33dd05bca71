//! Paces a run, and gathers its steps into frames.
//!
//! Whatever happens to the run waits for the next frame, which is at once in a quiet room. So a
//! frame has one root and one revision, and the run is never ahead of what has been sent.

mod bookmark;
mod breakpoints;
mod controls;
mod repeats;
#[cfg(test)]
mod tests;
pub mod timeline;

use std::{
    collections::BTreeSet,
    mem,
    ops::RangeInclusive,
    time::{Duration, Instant},
};

pub use bookmark::Bookmark;
use breakpoints::Breakpoints;
pub use controls::Control;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use repeats::Repeats;
use timeline::Timeline;

use super::{
    document::Work,
    proof::ProofKey,
    run::{Run, Script},
};
use crate::{
    content::Hash,
    model::{Design, LevelId, Op, Outcome, RuneId},
    protocol::{Event, Gaze, Limits, RunStatus, Step, Tally},
    sim::Touched,
    world::{Stage, World},
};

/// Steps a second.
pub const SPEEDS: RangeInclusive<u32> = 1..=10_000;
const DEFAULT_SPEED: u32 = 4;
/// Twenty frames a second.
pub const FRAME: Duration = Duration::from_millis(50);
/// A playing run's frames fall on multiples of this from its room's opening. Rooms that open on one
/// grid then tick together, and share the cost of waking the thread.
pub const SLOT: Duration = Duration::from_millis(10);
/// A late frame makes up for this much lost time, and the rest is let go.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);

/// What the next frame has to do, in this order.
#[derive(Default)]
struct Due {
    stage: Option<Stage>,
    ops: Vec<Op>,
    restart: Option<u32>,
    /// That seed was drawn, not chosen.
    is_fresh: bool,
    script: Option<(ProofKey, Script)>,
    seek: Option<u64>,
    notices: Vec<Event>,
    single_steps: u8,
}

pub struct Playback {
    run: Run,
    timeline: Timeline,
    repeats: Repeats,
    breakpoints: Breakpoints,
    /// Of the run's stage, and of that with the design and overlay that have landed.
    stage_key: ProofKey,
    key: ProofKey,
    /// A frame takes no further step once it has spent this much. See `cost`.
    budget: usize,
    playing: bool,
    /// A step has won a run that was not changed on its way, and the room has not asked since.
    has_won: bool,
    speed: u32,
    due: Due,
    opened: Instant,
    next_step: Instant,
    next_frame: Instant,
    seeds: Xoshiro256PlusPlus,
}

impl Playback {
    pub fn new(stage: Stage, work: &Work, seed: u64, now: Instant) -> Self {
        let mut seeds = Xoshiro256PlusPlus::seed_from_u64(seed);
        let stage_key = ProofKey::of_stage(&stage);
        let playing = stage.definition().sandbox;
        let run = Run::new(stage, work.design(), &work.overlay, seeds.random());
        Self {
            stage_key,
            key: stage_key.with(work.design(), &work.overlay),
            budget: Limits::default().frame_work,
            playing,
            has_won: false,
            timeline: Timeline::new(&run),
            run,
            repeats: Repeats::default(),
            breakpoints: Breakpoints::default(),
            speed: DEFAULT_SPEED,
            due: Due::default(),
            opened: now,
            next_step: now,
            next_frame: now,
            seeds,
        }
    }

    pub fn set_budget(&mut self, frame_work: usize) {
        self.budget = frame_work.max(1);
    }

    pub fn world(&self) -> &World {
        self.run.stage().world()
    }

    pub fn root(&self) -> Hash {
        self.world().root()
    }

    pub fn level(&self) -> &LevelId {
        self.run.stage().level()
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn is_playing(&self) -> bool {
        self.playing
    }

    pub fn take_win(&mut self) -> bool {
        mem::take(&mut self.has_won)
    }

    pub fn view(&self) -> Step {
        self.run.view()
    }

    pub fn status(&self) -> RunStatus {
        RunStatus {
            playing: self.playing,
            speed: self.speed,
            seed: self.run.seed(),
            changed: self.run.changed(),
            failure: self.run.enacts().cloned(),
            fault: self.run.fault().cloned(),
            timeline: self.timeline.span(&self.run),
            repeating: self.repeats.is_on,
            tally: self.repeats.tally,
            breakpoints: self.breakpoints.runes.iter().cloned().collect(),
            stopped_by: self.breakpoints.hit.iter().cloned().collect(),
        }
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn recall(&mut self, chapter: usize) -> Vec<Step> {
        self.timeline.recall(&mut self.run, chapter)
    }

    pub fn gazes(&mut self, runes: &BTreeSet<RuneId>) -> Vec<Gaze> {
        runes.iter().filter_map(|rune| self.run.gaze(rune)).collect()
    }

    pub fn set_breakpoints(
        &mut self,
        runes: Vec<RuneId>,
        on: bool,
        design: &Design,
    ) -> Result<(), String> {
        self.breakpoints.set(runes, on, design)
    }

    /// Drops the run for one on another level. A sandbox plays at once, and a puzzle waits.
    pub fn visit(&mut self, stage: Stage, work: &Work) {
        (self.playing, self.due) = (stage.definition().sandbox, Due::default());
        self.stage_key = ProofKey::of_stage(&stage);
        self.key = self.stage_key.with(work.design(), &work.overlay);
        self.run = Run::new(stage, work.design(), &work.overlay, self.seeds.random());
        self.timeline = Timeline::new(&self.run);
        (self.repeats, self.breakpoints) = Default::default();
    }

    pub fn follow(&mut self, stage: Stage) {
        self.due.stage = (stage.world().root() != self.root()).then_some(stage);
    }

    pub fn edited(&mut self, ops: &[Op]) {
        self.due.ops.extend(ops.iter().filter(|op| op.affects_the_run()).cloned());
    }

    /// Carries on after a time in which nobody watched, without making up for it.
    pub fn wake(&mut self, now: Instant) {
        self.next_step = now + self.period();
    }

    fn period(&self) -> Duration {
        Duration::from_secs(1) / self.speed
    }

    /// When the next frame is due. A run whose rule has failed waits for a change.
    pub fn deadline(&self) -> Option<Instant> {
        let Due { stage, ops, restart, script, seek, notices, single_steps, .. } = &self.due;
        let leaps = restart.is_some() || script.is_some() || seek.is_some();
        let has_news = stage.is_some() || !ops.is_empty() || !notices.is_empty();
        if has_news || leaps || *single_steps > 0 {
            return Some(self.next_frame);
        }
        let can_go_on = self.run.fault().is_none() || self.run.is_behind();
        let step = self.slot_of(self.next_step + SLOT - Duration::from_nanos(1));
        (self.playing && can_go_on).then(|| step.max(self.next_frame))
    }

    /// When the slot that holds `time` began.
    fn slot_of(&self, time: Instant) -> Instant {
        time - Duration::from_nanos_u128((time - self.opened).as_nanos() % SLOT.as_nanos())
    }

    /// The steps of the frame that is due now, if one is. A new root doesn't wait its turn.
    pub fn advance(&mut self, work: &Work, now: Instant) -> Vec<Step> {
        let due = self.deadline().filter(|deadline| *deadline <= now);
        if due.is_none() && self.due.stage.is_none() {
            return Vec::new();
        }
        if let Some(due) = due {
            // Busy frames keep their beat, so a late timer doesn't lower their rate, and an edit's
            // frame doesn't put the steps after it off theirs.
            self.next_frame = if now < due + FRAME { due } else { self.slot_of(now) } + FRAME;
        }
        if self.run.fault().is_some() {
            self.wake(now);
        }
        let mut steps = self.land_changes(work);
        self.take_steps(&mut steps, work, now);
        self.playing &= !self.run.is_over() || self.repeats.follows(&self.run);
        steps
    }

    fn land_changes(&mut self, work: &Work) -> Vec<Step> {
        let (stage, ops) = (self.due.stage.take(), mem::take(&mut self.due.ops));
        let mut steps = Vec::new();
        if stage.is_some() || !ops.is_empty() {
            if let Some(stage) = stage.as_ref().filter(|it| !it.plays_like(self.run.stage())) {
                self.stage_key = ProofKey::of_stage(stage);
            }
            let key = self.stage_key.with(work.design(), &work.overlay);
            if mem::replace(&mut self.key, key) != key {
                self.repeats.tally = Tally::default();
            }
            let stage = stage.unwrap_or_else(|| self.run.stage().clone());
            steps.push(match self.run.update(stage, work.design(), &work.overlay, &ops) {
                Some(step) => self.branch(step),
                None => Step { step: self.run.steps(), ..Step::default() },
            });
        }
        if let Some(seed) = self.due.restart.take() {
            steps.push(self.restart(seed, self.due.is_fresh));
        }
        if let Some((key, script)) = self.due.script.take() {
            if key == self.key {
                let step = self.run.enact(script);
                steps.push(self.branch(step));
            } else {
                self.playing = false;
            }
        }
        let seek = self.due.seek.take().map(|step| self.timeline.clamp(step));
        if let Some(step) = seek.filter(|step| *step != self.run.steps()) {
            self.timeline.seek(&mut self.run, step);
            steps.push(Step { jump: true, ..self.run.view() });
        }
        if (self.playing || self.due.single_steps > 0) && self.run.is_behind() {
            let step = self.run.catch_up(&Touched::default());
            steps.push(self.branch(step));
        }
        if !self.due.notices.is_empty() {
            steps.push(Step { events: mem::take(&mut self.due.notices), ..self.run.view() });
        }
        steps
    }

    fn restart(&mut self, seed: u32, is_fresh: bool) -> Step {
        self.repeats.is_fresh = is_fresh;
        let step = self.run.restart(seed);
        self.branch(step)
    }

    /// Notes a change that stepping would not bring about again.
    fn branch(&mut self, step: Step) -> Step {
        self.timeline.branch(&self.run);
        if step.step == 0 {
            self.breakpoints.hit.clear();
        }
        step
    }

    fn take_steps(&mut self, steps: &mut Vec<Step>, work: &Work, now: Instant) {
        let period = self.period();
        self.next_step = self.next_step.max(now.checked_sub(MAX_CATCH_UP).unwrap_or(now));
        let mut spent = 0;
        while spent < self.budget {
            let is_single = self.due.single_steps > 0;
            if is_single {
                self.due.single_steps -= 1;
            } else if self.playing && self.next_step <= now {
                self.next_step += period;
            } else {
                break;
            }
            let step = if !is_single && self.repeats.is_done_with(&self.run) {
                let seed = self.seeds.random();
                self.restart(seed, true)
            } else if let Some(step) = self.run.step() {
                self.timeline.extend(&self.run, cost(&step, work));
                self.has_won |= self.run.outcome() == Some(Outcome::Won) && !self.run.changed();
                self.playing &= is_single || !self.breakpoints.stop(&self.run, &step);
                step
            } else {
                self.due.single_steps = 0;
                break;
            };
            spent += cost(&step, work);
            steps.push(step);
            self.playing &= !self.run.is_at_the_end_of_its_script();
            if self.repeats.is_done_with(&self.run) {
                self.repeats.count(&self.run);
                self.next_step += if is_single { Duration::ZERO } else { repeats::rest(period) };
            }
        }
    }
}

/// Stands for the time that a step takes and the bytes that it needs, since a room has no clock.
fn cost(step: &Step, work: &Work) -> usize {
    let shown = step.actors.len() + step.moves.len() + step.cells.len() + step.events.len();
    8 + work.design().runes.len() + step.held.len() + 4 * (shown + step.ports.len())
}
