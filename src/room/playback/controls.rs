//! What editors can tell a run to do.

use std::{mem, time::Instant};

use rand::RngExt;

use super::{Playback, ProofKey, Script};

#[derive(Clone, Debug)]
pub enum Control {
    Play,
    Pause,
    Step,
    StepBack,
    Seek(u64),
    Restart(Option<u32>),
    Repeat(bool),
    Speed(u32),
    /// Plays a failing run, unless what it was found for has changed by then.
    Enact(ProofKey, Script),
}

impl Playback {
    pub fn control(&mut self, control: Control, now: Instant) {
        if !matches!(control, Control::Pause | Control::Speed(_) | Control::Repeat(false)) {
            self.breakpoints.hit.clear();
        }
        match control {
            Control::Play => {
                if !mem::replace(&mut self.playing, true) {
                    self.next_step = now;
                }
                if self.will_be_over() {
                    self.control(Control::Restart(None), now);
                }
            }
            Control::Pause => self.playing = false,
            Control::Step => {
                self.playing = false;
                self.due.single_steps = self.due.single_steps.saturating_add(1);
            }
            Control::StepBack if self.due.single_steps > 0 => self.due.single_steps -= 1,
            Control::StepBack => {
                let from = self.due.seek.map_or(self.run.steps(), |it| self.timeline.clamp(it));
                self.control(Control::Seek(from.saturating_sub(1)), now);
            }
            Control::Seek(step) => {
                (self.playing, self.due.seek, self.due.single_steps) = (false, Some(step), 0);
            }
            Control::Restart(seed) => {
                self.due.restart = Some(seed.unwrap_or_else(|| self.seeds.random()));
                self.due.is_fresh = seed.is_none();
                (self.due.script, self.due.seek, self.due.single_steps) = (None, None, 0);
                self.wake(now);
            }
            Control::Repeat(on) => {
                self.repeats.is_on = on;
                if on {
                    self.control(Control::Play, now);
                }
            }
            Control::Enact(key, script) => {
                self.due.script = Some((key, script));
                (self.playing, self.due.seek, self.due.single_steps) = (true, None, 0);
                self.wake(now);
            }
            Control::Speed(speed) => {
                self.speed = speed;
                self.next_step = self.next_step.clamp(now, now + self.period());
            }
        }
    }

    /// Whether the next frame would find the run over.
    fn will_be_over(&self) -> bool {
        let goes_back = self.due.seek.is_some_and(|step| step < self.run.steps());
        self.run.is_over() && !goes_back && self.due.restart.is_none() && self.due.script.is_none()
    }
}
