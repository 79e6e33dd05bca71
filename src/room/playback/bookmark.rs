//! What a room saves of its run when it stops, so that it comes back where it was.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{Control, Playback, SPEEDS};
use crate::{
    model::LevelId,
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
        }
    }

    /// A bookmark may be older than `work`, since a server that is killed leaves none.
    pub fn resume(&mut self, bookmark: Bookmark, work: &Work, now: Instant) {
        let Bookmark { level, key, playing, speed, restart, place } = bookmark;
        self.speed = speed.clamp(*SPEEDS.start(), *SPEEDS.end());
        if level != *self.level() {
            let text = "The run starts again: the one that was saved is of another level.";
            return self.due.notices.push(Event::Notice { text: text.into() });
        }
        self.land_changes(work);
        self.due.notices = self.run.go_to(place, key == self.key.to_bytes());
        self.playing = playing && (!self.run.is_over() || restart.is_some());
        if restart.is_some() {
            self.control(Control::Restart(restart), now);
        }
        self.wake(now);
    }
}
