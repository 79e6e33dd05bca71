//! Puts changes in one order, and holds each back until it is durable.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use super::{Change, Document, playback::Control};
use crate::{
    model::{Edit, EditId},
    protocol::PeerId,
    world::Stage,
};

/// The least time from one save to the next. A change after a quiet spell is saved at once.
pub const GROUP: Duration = Duration::from_millis(10);
pub const RETRY: Duration = Duration::from_secs(1);
/// How many entries and operations may wait for the disk before more are turned away.
pub const MAX_BACKLOG: usize = 100_000;

/// Something that takes effect once it, and all before it, is durable.
pub enum Entry {
    Edit(Edit),
    Rejected {
        peer: PeerId,
        id: EditId,
        reason: String,
    },
    Visit {
        stage: Stage,
        is_first: bool,
    },
    /// The original may still be on its way to the disk.
    Duplicate {
        peer: PeerId,
        id: EditId,
    },
    /// Waits its turn, so that "play" after an edit plays the edited design.
    Control(Control),
}

impl Entry {
    fn needs_saving(&self) -> bool {
        !matches!(self, Self::Duplicate { .. } | Self::Control(_))
    }

    fn change(&self) -> Option<Change> {
        match self {
            Self::Edit(edit) => Some(Change::Edit(edit.clone())),
            Self::Rejected { id, .. } => Some(Change::Reject(id.clone())),
            Self::Visit { stage, is_first: true } => {
                let (level, design) = (stage.level().clone(), stage.definition().design.clone());
                Some(Change::Begin { level, design })
            }
            Self::Visit { stage, .. } => Some(Change::Visit(stage.level().clone())),
            Self::Duplicate { .. } | Self::Control(_) => None,
        }
    }

    fn weight(&self) -> usize {
        if let Self::Edit(edit) = self { 1 + edit.ops.len() } else { 1 }
    }
}

pub struct Ledger {
    /// What everyone is shown.
    durable: Document,
    /// `durable` with all of `queue` applied. New edits are judged against it.
    head: Document,
    queue: VecDeque<Entry>,
    backlog: usize,
    /// How many entries at the front of the queue are durable, and how many are being saved.
    saved: usize,
    saving: usize,
    next_save: Instant,
    /// Why the last save failed, if it did.
    failure: Option<String>,
}

impl Ledger {
    pub fn new(document: Document, now: Instant) -> Self {
        Self {
            head: document.clone(),
            durable: document,
            queue: VecDeque::new(),
            backlog: 0,
            saved: 0,
            saving: 0,
            next_save: now,
            failure: None,
        }
    }

    pub fn durable(&self) -> &Document {
        &self.durable
    }

    pub fn is_settled(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.backlog >= MAX_BACKLOG
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// With an `objection`, the edit is rejected, unless it has been dealt with before.
    pub fn edit(&mut self, peer: PeerId, edit: Edit, objection: Option<String>) {
        let id = edit.id.clone();
        if self.head.last_of(&id.stream).is_some_and(|last| id.seq <= last) {
            return self.push(Entry::Duplicate { peer, id });
        }
        match objection.map_or_else(|| self.head.edit(&edit).map_err(|it| it.to_string()), Err) {
            Ok(()) => self.push(Entry::Edit(edit)),
            Err(reason) => {
                self.head.use_up(&id);
                self.push(Entry::Rejected { peer, id, reason });
            }
        }
    }

    pub fn visit(&mut self, stage: Stage) {
        let is_first = self.head.visit(&stage);
        self.push(Entry::Visit { stage, is_first });
    }

    /// For a room that can't stay where it was: the visit shows at once, and is saved in its turn.
    pub fn flee_to(&mut self, stage: Stage) {
        self.durable.visit(&stage);
        self.visit(stage);
    }

    pub fn control(&mut self, control: Control) {
        self.push(Entry::Control(control));
    }

    fn push(&mut self, entry: Entry) {
        self.backlog += entry.weight();
        self.queue.push_back(entry);
    }

    /// When the next save should start.
    pub fn deadline(&self) -> Option<Instant> {
        (self.saving == 0 && !self.queue.is_empty()).then_some(self.next_save)
    }

    /// The changes to save now, if any. Call it when `release` has nothing more to give.
    pub fn start_save(&mut self, now: Instant) -> Option<Vec<Change>> {
        self.deadline().filter(|deadline| *deadline <= now)?;
        (self.saving, self.next_save) = (self.queue.len(), now + GROUP);
        Some(self.queue.iter().filter_map(Entry::change).collect())
    }

    pub fn save_succeeded(&mut self) {
        (self.saved, self.saving, self.failure) = (self.saving, 0, None);
    }

    /// Keeps the changes for another try, and gives back the controls, which need no disk.
    pub fn save_failed(&mut self, cause: String, now: Instant) -> Vec<Control> {
        (self.saving, self.next_save, self.failure) = (0, now + RETRY, Some(cause));
        let mut controls = Vec::new();
        self.queue.retain(|entry| {
            let Entry::Control(control) = entry else { return true };
            controls.push(control.clone());
            false
        });
        self.backlog -= controls.len();
        controls
    }

    /// The entry that `release` would give.
    pub fn peek(&self) -> Option<&Entry> {
        self.queue.front().filter(|entry| self.saved > 0 || !entry.needs_saving())
    }

    /// Takes the next entry that waits for nothing, and applies it to the durable document.
    pub fn release(&mut self) -> Option<Entry> {
        self.peek()?;
        let entry = self.queue.pop_front()?;
        self.saved = self.saved.saturating_sub(1);
        self.backlog -= entry.weight();
        match &entry {
            Entry::Edit(edit) => self.durable.edit(edit).expect("it fitted the same document"),
            Entry::Rejected { id, .. } => self.durable.use_up(id),
            Entry::Visit { stage, .. } => _ = self.durable.visit(stage),
            Entry::Duplicate { .. } | Entry::Control(_) => {}
        }
        Some(entry)
    }
}
