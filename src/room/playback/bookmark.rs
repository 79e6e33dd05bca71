//! What a room saves of its run when it stops, so that it comes back where it was.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{Control, Playback, SPEEDS, Timeline, cost};
use crate::{
    model::{LevelId, RuneId},
    protocol::Event,
    room::{document::Work, run::Place},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    level: LevelId,
    /// Of the design, level and rules that the run was under.
    key: [u8; 32],
    playing: bool,
    speed: u32,
    /// The seed of a restart that was waiting for its frame.
    restart: Option<u32>,
    place: Place,
    repeating: bool,
    breakpoints: Vec<RuneId>,
}

impl Playback {
    pub fn bookmark(&self) -> Bookmark {
        Bookmark {
            level: self.level().clone(),
            key: self.key.to_bytes(),
            // The draws of a failing run are not kept, so it would not go on as it was found.
            playing: self.playing && self.run.enacts().is_none(),
            speed: self.speed,
            restart: self.due.restart,
            place: self.run.place(),
            repeating: self.repeats.is_on,
            breakpoints: self.breakpoints.runes.iter().cloned().collect(),
        }
    }

    /// A bookmark may be older than `work`, since a server that is killed leaves none.
    pub fn resume(&mut self, bookmark: Bookmark, work: &Work, now: Instant) {
        let Bookmark { level, key, playing, speed, restart, place, repeating, breakpoints } =
            bookmark;
        self.speed = speed.clamp(*SPEEDS.start(), *SPEEDS.end());
        if level != *self.level() {
            let text = "The run starts again: the one that was saved is of another level.";
            return self.due.notices.push(Event::Notice { text: text.into() });
        }
        self.land_changes(work);
        self.due.notices = self.run.go_to(place, key == self.key.to_bytes(), |run, step| {
            if step.reset {
                self.timeline.branch(run)
            } else {
                self.timeline.extend(run, cost(step, work))
            }
        });
        if self.timeline.clamp(self.run.steps()) != self.run.steps() {
            self.timeline = Timeline::new(&self.run);
        }
        // Its seed may have been chosen.
        (self.repeats.is_on, self.repeats.is_fresh) = (repeating, false);
        for rune in breakpoints {
            // One whose rune has gone is let go.
            let _ = self.breakpoints.set(vec![rune], true, work.design());
        }
        self.playing = playing && (!self.run.is_over() || restart.is_some() || repeating);
        if restart.is_some() {
            self.control(Control::Restart(restart), now);
        }
        self.wake(now);
    }
}
