//! Paces a run, and gathers its steps into frames.
//!
//! Whatever happens to the run waits for the next frame, which is at once in a quiet room. So a
//! frame has one root and one revision, and the run is never ahead of what has been sent.

mod bookmark;
#[cfg(test)]
mod tests;

use std::{
    mem,
    ops::RangeInclusive,
    time::{Duration, Instant},
};

pub use bookmark::Bookmark;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{
    document::Work,
    proof::ProofKey,
    run::{Run, Script},
};
use crate::{
    content::Hash,
    model::{LevelId, Op},
    protocol::{Event, Limits, RunStatus, Step},
    world::{Stage, World},
};

/// Steps a second.
pub const SPEEDS: RangeInclusive<u32> = 1..=10_000;
const DEFAULT_SPEED: u32 = 4;
/// Twenty frames a second.
pub const FRAME: Duration = Duration::from_millis(50);
/// A late frame makes up for this much lost time, and the rest is let go.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);

#[derive(Clone, Debug)]
pub enum Control {
    Play,
    Pause,
    Step,
    Restart(Option<u32>),
    Speed(u32),
    /// Plays a failing run, unless what it was found for has changed by then.
    Enact(ProofKey, Script),
}

/// What the next frame has to do, in this order.
#[derive(Default)]
struct Due {
    stage: Option<Stage>,
    ops: Vec<Op>,
    restart: Option<u32>,
    script: Option<(ProofKey, Script)>,
    notices: Vec<Event>,
    single_steps: u8,
}

pub struct Playback {
    run: Run,
    /// Of the run's stage, and of that with the design and overlay that have landed.
    stage_key: ProofKey,
    key: ProofKey,
    /// A frame takes no further step once it has spent this much. See `cost`.
    budget: usize,
    playing: bool,
    speed: u32,
    due: Due,
    next_step: Instant,
    next_frame: Instant,
    seeds: Xoshiro256PlusPlus,
}

impl Playback {
    pub fn new(stage: Stage, work: &Work, seed: u64, now: Instant) -> Self {
        let mut seeds = Xoshiro256PlusPlus::seed_from_u64(seed);
        let stage_key = ProofKey::of_stage(&stage);
        Self {
            stage_key,
            key: stage_key.with(work.design(), &work.overlay),
            budget: Limits::default().frame_work,
            playing: stage.definition().sandbox,
            run: Run::new(stage, work.design(), &work.overlay, seeds.random()),
            speed: DEFAULT_SPEED,
            due: Due::default(),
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
        }
    }

    /// Drops the run for one on another level. A sandbox plays at once, and a puzzle waits.
    pub fn visit(&mut self, stage: Stage, work: &Work) {
        (self.playing, self.due) = (stage.definition().sandbox, Due::default());
        self.stage_key = ProofKey::of_stage(&stage);
        self.key = self.stage_key.with(work.design(), &work.overlay);
        self.run = Run::new(stage, work.design(), &work.overlay, self.seeds.random());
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

    pub fn control(&mut self, control: Control, now: Instant) {
        match control {
            Control::Play => {
                if !mem::replace(&mut self.playing, true) {
                    self.next_step = now;
                }
                if self.run.is_over() && self.due.restart.is_none() && self.due.script.is_none() {
                    self.control(Control::Restart(None), now);
                }
            }
            Control::Pause => self.playing = false,
            Control::Step => {
                self.playing = false;
                self.due.single_steps = self.due.single_steps.saturating_add(1);
            }
            Control::Restart(seed) => {
                self.due.restart = Some(seed.unwrap_or_else(|| self.seeds.random()));
                (self.due.script, self.due.single_steps) = (None, 0);
                self.wake(now);
            }
            Control::Enact(key, script) => {
                (self.due.script, self.due.single_steps) = (Some((key, script)), 0);
                self.playing = true;
                self.wake(now);
            }
            Control::Speed(speed) => {
                self.speed = speed;
                self.next_step = self.next_step.clamp(now, now + self.period());
            }
        }
    }

    fn period(&self) -> Duration {
        Duration::from_secs(1) / self.speed
    }

    /// When the next frame is due. A run whose rule has failed waits for a change.
    pub fn deadline(&self) -> Option<Instant> {
        let Due { stage, ops, restart, script, notices, single_steps } = &self.due;
        let starts_again = restart.is_some() || script.is_some();
        let has_news = stage.is_some() || !ops.is_empty() || !notices.is_empty();
        if has_news || starts_again || *single_steps > 0 {
            return Some(self.next_frame);
        }
        (self.playing && self.run.fault().is_none()).then(|| self.next_step.max(self.next_frame))
    }

    /// The steps of the frame that is due now, if one is. A new root doesn't wait its turn.
    pub fn advance(&mut self, work: &Work, now: Instant) -> Vec<Step> {
        let is_time = self.deadline().is_some_and(|deadline| deadline <= now);
        if !is_time && self.due.stage.is_none() {
            return Vec::new();
        }
        if is_time {
            // Frames keep to a grid while they are busy, so a late timer doesn't lower their rate.
            let on_the_grid = now < self.next_frame + FRAME;
            self.next_frame = if on_the_grid { self.next_frame } else { now } + FRAME;
        }
        if self.run.fault().is_some() {
            self.wake(now);
        }
        let mut steps = self.land_changes(work);
        self.take_steps(&mut steps, work, now);
        self.playing &= !self.run.is_over();
        steps
    }

    fn land_changes(&mut self, work: &Work) -> Vec<Step> {
        let (stage, ops) = (self.due.stage.take(), mem::take(&mut self.due.ops));
        let mut steps = Vec::new();
        if stage.is_some() || !ops.is_empty() {
            if let Some(stage) = stage.as_ref().filter(|it| !it.plays_like(self.run.stage())) {
                self.stage_key = ProofKey::of_stage(stage);
            }
            self.key = self.stage_key.with(work.design(), &work.overlay);
            let stage = stage.unwrap_or_else(|| self.run.stage().clone());
            steps.push(self.run.update(stage, work.design(), &work.overlay, &ops));
        }
        steps.extend(self.due.restart.take().map(|seed| self.run.restart(seed)));
        if let Some((key, script)) = self.due.script.take() {
            if key == self.key {
                steps.push(self.run.enact(script));
            } else {
                self.playing = false;
            }
        }
        if !self.due.notices.is_empty() {
            steps.push(Step { events: mem::take(&mut self.due.notices), ..self.run.view() });
        }
        steps
    }

    fn take_steps(&mut self, steps: &mut Vec<Step>, work: &Work, now: Instant) {
        let period = self.period();
        self.next_step = self.next_step.max(now.checked_sub(MAX_CATCH_UP).unwrap_or(now));
        let mut spent = 0;
        while spent < self.budget {
            if self.due.single_steps > 0 {
                self.due.single_steps -= 1;
            } else if self.playing && self.next_step <= now {
                self.next_step += period;
            } else {
                break;
            }
            let Some(step) = self.run.step() else {
                self.due.single_steps = 0;
                break;
            };
            spent += cost(&step, work);
            steps.push(step);
            self.playing &= !self.run.is_at_the_end_of_its_script();
        }
    }
}

/// Stands for the time that a step takes and the bytes that it needs, since a room has no clock.
fn cost(step: &Step, work: &Work) -> usize {
    let shown = step.actors.len() + step.moves.len() + step.cells.len() + step.events.len();
    8 + work.design().runes.len() + 4 * shown
}
