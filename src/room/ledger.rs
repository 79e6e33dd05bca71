//! Puts changes in one order, and holds each back until it is durable.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::{Duration, Instant},
};

use super::{
    Change, Document, Effect, Save,
    eras::EraStart,
    playback::Control,
    shelf::{Body, Label},
    work::TabChange,
};
use crate::{
    model::{Edit, EditId},
    protocol::{Era, PeerId},
    world::Stage,
};

/// The least time from one save to the next. A change after a quiet spell is saved at once.
pub const GROUP: Duration = Duration::from_millis(10);
/// Each group costs a write to every editor, so with many of them the groups are longer.
const GROUP_PER_EDITOR: Duration = Duration::from_micros(300);
const LONGEST_GROUP: Duration = Duration::from_millis(20);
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
        way: Change,
    },
    /// The original may still be on its way to the disk.
    Duplicate {
        peer: PeerId,
        id: EditId,
    },
    /// Waits its turn, so that "play" after an edit plays the edited design.
    Control(Control),
    Keep(Label, Arc<Body>),
    /// A change that always fits, and needs nothing but itself.
    Amend(Change),
}

impl Entry {
    fn needs_saving(&self) -> bool {
        !matches!(self, Self::Duplicate { .. } | Self::Control(_))
    }

    fn change(&self) -> Option<Change> {
        match self {
            Self::Edit(edit) => Some(Change::Edit(edit.clone())),
            Self::Rejected { id, .. } => Some(Change::Reject(id.clone())),
            Self::Visit { way, .. } => Some(way.clone()),
            Self::Keep(label, _) => Some(Change::Keep(label.clone())),
            Self::Amend(change) => Some(change.clone()),
            Self::Duplicate { .. } | Self::Control(_) => None,
        }
    }

    fn weight(&self) -> usize {
        1 + match self {
            Self::Edit(edit) => edit.ops.len(),
            Self::Keep(label, _) => label.bytes >> 10,
            Self::Amend(Change::Tab(TabChange::Put(_, design))) => {
                design.runes.len() + design.threads.len() + design.notes.len()
            }
            _ => 0,
        }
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
    /// The era that the first edit will begin.
    era: Option<Era>,
    deletion: Option<Deletion>,
}

/// It takes the place of the next save, so that no save can race it.
struct Deletion {
    asker: PeerId,
    has_begun: bool,
}

impl Ledger {
    pub fn new(document: Document, era: Option<Era>, now: Instant) -> Self {
        Self {
            head: document.clone(),
            durable: document,
            queue: VecDeque::new(),
            backlog: 0,
            saved: 0,
            saving: 0,
            next_save: now,
            failure: None,
            era,
            deletion: None,
        }
    }

    pub fn durable(&self) -> &Document {
        &self.durable
    }

    pub fn head(&self) -> &Document {
        &self.head
    }

    pub fn is_settled(&self) -> bool {
        self.queue.is_empty() && self.deletion.is_none()
    }

    pub fn backlog(&self) -> usize {
        self.backlog
    }

    pub fn is_full(&self) -> bool {
        self.backlog >= MAX_BACKLOG
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// Gives whether the edit has been dealt with before. If so, the peer is told in its turn.
    pub fn turn_away_duplicate(&mut self, peer: PeerId, id: &EditId) -> bool {
        let is_duplicate = self.head.last_of(&id.stream).is_some_and(|last| id.seq <= last);
        if is_duplicate {
            self.push(Entry::Duplicate { peer, id: id.clone() });
        }
        is_duplicate
    }

    /// Takes an edit that is no duplicate. With an `objection`, it is rejected.
    pub fn edit(&mut self, peer: PeerId, edit: Edit, objection: Option<String>) {
        let (id, since) = (edit.id.clone(), self.head.revision());
        match objection.map_or_else(|| self.head.edit(&edit).map_err(|it| it.to_string()), Err) {
            Ok(()) => {
                if let Some(era) = self.era.take() {
                    self.amend(Change::Era(EraStart { era, since }));
                }
                self.push(Entry::Edit(edit));
            }
            Err(reason) => {
                self.head.use_up(&id);
                self.push(Entry::Rejected { peer, id, reason });
            }
        }
    }

    /// `way` is the change that leads there.
    pub fn visit(&mut self, stage: Stage, way: Change) {
        self.head.apply(&way).expect("only an edit can fail to fit");
        self.push(Entry::Visit { stage, way });
    }

    /// For a room that can't stay where it was: the visit shows at once, and is saved in its turn.
    pub fn flee_to(&mut self, stage: Stage) {
        let way = self.head.way_to(&stage);
        self.durable.apply(&way).expect("only an edit can fail to fit");
        self.visit(stage, way);
    }

    pub fn control(&mut self, control: Control) {
        self.push(Entry::Control(control));
    }

    pub fn amend(&mut self, change: Change) {
        self.head.apply(&change).expect("only an edit can fail to fit");
        self.push(Entry::Amend(change));
    }

    pub fn keep(&mut self, label: Label, body: Body) {
        self.head.apply(&Change::Keep(label.clone())).expect("only an edit can fail to fit");
        self.push(Entry::Keep(label, Arc::new(body)));
    }

    pub fn delete(&mut self, asker: PeerId) {
        self.deletion.get_or_insert(Deletion { asker, has_begun: false });
    }

    /// Gives who asked for it.
    pub fn deletion_failed(&mut self) -> Option<PeerId> {
        self.deletion.take().map(|deletion| deletion.asker)
    }

    fn push(&mut self, entry: Entry) {
        self.backlog += entry.weight();
        self.queue.push_back(entry);
    }

    /// When the next save should start.
    pub fn deadline(&self) -> Option<Instant> {
        let is_free = self.saving == 0 && self.deletion.is_none();
        (is_free && !self.queue.is_empty()).then_some(self.next_save)
    }

    /// What the disk should do now, if anything. Call it when `release` has nothing more to give.
    pub fn start_write(&mut self, editors: u32, now: Instant) -> Option<Effect> {
        if let Some(deletion) =
            self.deletion.as_mut().filter(|it| !it.has_begun && self.saving == 0)
        {
            deletion.has_begun = true;
            return Some(Effect::Delete);
        }
        self.deadline().filter(|deadline| *deadline <= now)?;
        let group = (GROUP_PER_EDITOR * editors).clamp(GROUP, LONGEST_GROUP);
        (self.saving, self.next_save) = (self.queue.len(), now + group);
        // Of a checkpoint that is both kept and forgotten, the later entry counts.
        let bodies = self.queue.iter().filter_map(|entry| match entry {
            Entry::Keep(label, body) => Some((label.shown.id, Some(body.clone()))),
            Entry::Amend(Change::Forget(checkpoint)) => Some((*checkpoint, None)),
            _ => None,
        });
        Some(Effect::Save(Save {
            changes: self.queue.iter().filter_map(Entry::change).collect(),
            bodies: bodies.fold(BTreeMap::new(), |mut all, (id, body)| {
                all.insert(id, body);
                all
            }),
            card: Some(self.head.card()).filter(|card| *card != self.durable.card()),
        }))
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
            other => {
                if let Some(change) = other.change() {
                    self.durable.apply(&change).expect("only an edit can fail to fit");
                }
            }
        }
        Some(entry)
    }
}
