//! A client that edits, undoes and resends as the browser's does, unless it is given a fault.

use std::collections::{BTreeSet, VecDeque};

use super::*;
use crate::model::{EditId, Marks, Op, Point, StreamId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Takes an edit for acknowledged once it is sent.
    Trusting,
    /// Gives an edit a new id when it sends it again.
    Renumbering,
    /// Misses its friends' edits.
    Deaf,
    /// Keeps the threads of a rune that is removed.
    Untidy,
    /// Undoes without asking whether its write still stands.
    Forceful,
    /// Undoes what it has seen a friend write since.
    Heedless,
}

/// One edit, as its author knows it.
#[derive(Default)]
pub struct Deed {
    inverse: Vec<Op>,
    /// The state that its author believes it left.
    left: State,
    pub undoes: Option<Undoing>,
    pub is_valid: bool,
}

/// What an editor knew on taking a deed back.
pub struct Undoing {
    pub target: usize,
    pub left: State,
    /// The revisions that they had seen being made.
    pub seen: BTreeSet<u32>,
}

pub struct Editor {
    level: model::LevelId,
    pub stream: StreamId,
    pub peer: PeerId,
    pub state: State,
    pub deeds: Vec<Deed>,
    /// Edits that are not answered, and how many of them have gone out on this connection.
    pub outbox: VecDeque<Edit>,
    fault: Option<Fault>,
    sent: usize,
    seq: u32,
    /// Messages that are on their way here.
    inbox: VecDeque<ServerMessage>,
    is_greeted: bool,
    revision: u32,
    seen: BTreeSet<u32>,
    /// Undo and redo.
    stacks: [Vec<usize>; 2],
}

/// An edit opens by moving a rune that is never there, which tells its deed whatever its id.
pub fn deed_of(edit: &Edit) -> usize {
    let Op::MoveRune { at: Point(deed, _), .. } = edit.ops[0] else { panic!("{edit:?}") };
    deed as usize
}

impl Editor {
    pub fn new(stream: &str, fault: Option<Fault>, rig: &mut Rig) -> Self {
        let (stream, peer) = (stream.parse().unwrap(), rig.enter(Role::Editor, &[]));
        let (state, deeds, outbox, inbox, seen, stacks) = Default::default();
        let (sent, seq, is_greeted, revision) = Default::default();
        Self {
            level: rig.disk.level().clone(),
            stream,
            peer,
            state,
            deeds,
            outbox,
            fault,
            sent,
            seq,
            inbox,
            is_greeted,
            revision,
            seen,
            stacks,
        }
    }

    pub fn connect(&mut self, rig: &mut Rig, resumes: bool) {
        let resume = [&*self.stream];
        self.peer = rig.enter(Role::Editor, if resumes { &resume } else { &[] });
        self.inbox.clear();
        // Only a page that took the edits over from another doesn't ask, and it can't undo them.
        if !resumes {
            self.stacks = Default::default();
        }
        match self.fault {
            Some(Fault::Trusting) => drop(self.outbox.drain(..self.sent)),
            Some(Fault::Renumbering) => self.outbox.iter_mut().for_each(|edit| {
                self.seq += 1;
                edit.id.seq = self.seq;
            }),
            _ => {}
        }
        (self.sent, self.is_greeted) = (0, false);
    }

    pub fn edit(&mut self, ops: Vec<Op>, is_valid: bool) {
        self.stacks[0].push(self.deeds.len());
        self.stacks[1].clear();
        self.post(ops, Deed { is_valid, ..Deed::default() });
    }

    pub fn undo(&mut self, is_redo: bool) {
        let Some(target) = self.stacks[usize::from(is_redo)].pop() else { return };
        self.predict();
        let mut ops = self.deeds[target].inverse.clone();
        if self.fault == Some(Fault::Forceful) {
            ops = ops.iter().map(|op| op.action().clone()).collect();
        }
        self.stacks[usize::from(!is_redo)].push(self.deeds.len());
        let (left, seen) = (self.deeds[target].left.clone(), self.seen.clone());
        let undoes = Some(Undoing { target, left, seen });
        self.post(ops, Deed { undoes, is_valid: true, ..Deed::default() });
    }

    fn post(&mut self, mut ops: Vec<Op>, deed: Deed) {
        let at = Point(self.deeds.len() as i32, 0);
        ops.insert(0, Op::MoveRune { id: "deed".parse().unwrap(), at });
        self.seq += 1;
        let id = EditId { stream: self.stream.clone(), seq: self.seq };
        let (level, design) = (self.level.clone(), "main".parse().unwrap());
        self.outbox.push_back(Edit { id, level, design, ops });
        self.deeds.push(deed);
    }

    /// Works out the inverse of each unanswered edit, as if it came next.
    fn predict(&mut self) {
        let mut state = self.state.clone();
        for edit in &self.outbox {
            let deed = &mut self.deeds[deed_of(edit)];
            if deed.is_valid {
                deed.inverse = model::apply_and_invert(&edit.ops, &mut state.0, &mut state.1);
                deed.left = state.clone();
            }
        }
    }

    pub fn send(&mut self, rig: &mut Rig, most: usize) {
        let most = if self.is_greeted { most } else { 0 };
        for edit in self.outbox.iter().skip(self.sent).take(most) {
            rig.handle(Event::Message(self.peer, ClientMessage::Edit(edit.clone())));
            self.sent += 1;
        }
    }

    pub fn read(&mut self, rig: &mut Rig, most: usize) -> Result<(), Breach> {
        self.inbox.extend(rig.take(self.peer));
        for _ in 0..most {
            match self.inbox.pop_front() {
                Some(ServerMessage::Snapshot(snapshot)) => {
                    self.predict();
                    snapshot.applied.values().for_each(|seq| self.answered(rig, *seq));
                    self.state = (snapshot.design, snapshot.overlay);
                    (self.revision, self.is_greeted) = (snapshot.revision, true);
                }
                Some(ServerMessage::Edits { revision, edits, .. }) => {
                    edits.iter().for_each(|edit| self.confirm(rig, edit));
                    assert_eq!(self.revision, revision);
                }
                Some(ServerMessage::Duplicate { id } | ServerMessage::Rejected { id, .. }) => {
                    self.answered(rig, id.seq);
                }
                Some(ServerMessage::Frame(frame)) => assert_eq!(frame.revision, self.revision),
                Some(_) => {}
                None => break,
            }
            audit::threads(&self.state.0)?;
        }
        Ok(())
    }

    fn confirm(&mut self, rig: &Rig, edit: &Edit) {
        self.revision += 1;
        self.seen.insert(self.revision);
        let is_own = edit.id.stream == self.stream;
        if self.fault == Some(Fault::Deaf) && !is_own {
            return;
        }
        let (design, overlay) = &mut self.state;
        let threads = (self.fault == Some(Fault::Untidy)).then(|| design.threads.clone());
        let inverse = model::apply_and_invert(&edit.ops, design, overlay);
        let loose = threads.into_iter().flatten().filter(|it| !design.runes.contains_key(&it.to));
        design.threads.extend(loose);
        if is_own {
            let deed = &mut self.deeds[deed_of(edit)];
            (deed.inverse, deed.left) = (inverse, self.state.clone());
            self.answered(rig, edit.id.seq);
        } else if self.fault != Some(Fault::Heedless) {
            let mut written = Marks::default();
            inverse.iter().for_each(|op| written.mark(op.action()));
            for deed in self.stacks.iter().flatten() {
                self.deeds[*deed].inverse.retain(|op| !written.meets(op.action()));
            }
        }
    }

    fn answered(&mut self, rig: &Rig, seq: u32) {
        assert!(rig.disk.last_of(&self.stream) >= Some(seq), "answered before it was durable");
        while self.outbox.pop_front_if(|edit| edit.id.seq <= seq).is_some() {
            self.sent = self.sent.saturating_sub(1);
        }
    }
}
