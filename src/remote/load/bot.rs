//! One editor or spectator, across as many connections as it takes.

mod visit;

use std::{
    cell::{Cell, RefCell},
    collections::HashSet,
    rc::Rc,
    time::Duration,
};

use tokio::time::sleep;
use visit::Visit;

use super::{Phase, Trial, replica::Replica, venue::Venue};
use crate::content::Hash;

/// Before a bot tries again, at most.
const PAUSE: Duration = Duration::from_secs(1);

pub enum Part {
    /// With its number in the room.
    Editor(usize),
    Spectator {
        keeps_all: bool,
    },
    /// Comes at the end, and notes a digest of every state that it passes through.
    Witness(RefCell<HashSet<Hash>>),
}

pub struct Bot {
    trial: Rc<Trial>,
    pub venue: Rc<Venue>,
    pub part: Part,
    /// Only while it is in the room.
    pub replica: RefCell<Option<Replica>>,
    /// While measuring.
    pub steps: Cell<u64>,
    pub has_slipped: Cell<bool>,
    /// Whether its state was the server's at the end, if that could be checked.
    pub verdict: Cell<Option<bool>>,
    pub was_seated: Cell<bool>,
    has_knocked: Cell<bool>,
    is_waiting: Cell<bool>,
}

impl Bot {
    pub fn new(trial: Rc<Trial>, venue: Rc<Venue>, part: Part) -> Rc<Self> {
        let (replica, steps, has_slipped, verdict, was_seated, has_knocked, is_waiting) =
            Default::default();
        Rc::new(Self {
            trial,
            venue,
            part,
            replica,
            steps,
            has_slipped,
            verdict,
            was_seated,
            has_knocked,
            is_waiting,
        })
    }

    pub fn is_editor(&self) -> bool {
        matches!(self.part, Part::Editor(_))
    }

    /// Whether it has been let in or turned away at least once.
    pub fn has_knocked(&self) -> bool {
        self.has_knocked.get()
    }

    /// For a seat, for an edit to come back, or for a fetch.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting.get()
    }

    pub async fn run(self: Rc<Self>) {
        loop {
            self.is_waiting.set(true);
            let ended = Visit::pay(&self).await;
            self.replica.take();
            self.has_knocked.set(true);
            self.is_waiting.set(false);
            if let Err(trouble) = ended {
                // A room that is full has done no wrong by having no seat for a witness.
                if !matches!(self.part, Part::Witness(_)) || !trouble.is_for_want_of_room() {
                    self.trial.complain(&trouble);
                }
                if trouble.is_final() || self.trial.phase.get() == Phase::Checking {
                    return;
                }
                sleep(PAUSE.mul_f64(rand::random_range(0.5..1.0))).await;
            }
        }
    }
}
