//! Editors on bad links, a disk that fails and a server that crashes. Every edit must land once.

use std::collections::VecDeque;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::model::{self, Design, Overlay};

struct Editor {
    stream: String,
    peer: PeerId,
    made: u32,
    /// Edits that are not acknowledged, and how many of them have gone out on this connection.
    outbox: VecDeque<(u32, Value)>,
    sent: usize,
    revision: u32,
    design: Design,
}

impl Editor {
    fn connect(&mut self, rig: &mut Rig, resumes: bool) {
        let resume = [&*self.stream];
        (self.peer, self.sent) = (rig.enter(Role::Editor, if resumes { &resume } else { &[] }), 0);
    }

    fn make(&mut self, rng: &mut Xoshiro256PlusPlus) {
        let mut rune = || format!("r{}", rng.random_range(0..4));
        let (id, other) = (rune(), rune());
        let thread = json!({ "from": id, "output": "out", "to": other, "input": "in" });
        let op = match rng.random_range(0..5) {
            0 => json!({ "op": "remove-rune", "id": id }),
            1 => json!({ "op": "move-rune", "id": id, "at": [self.made, 0] }),
            2 => json!({ "op": "add-thread", "thread": thread }),
            _ => add(&id, "echo"),
        };
        self.made += 1;
        self.outbox.push_back((self.made, edit(&self.stream, self.made, json!([op]))));
    }

    fn send(&mut self, rig: &mut Rig) {
        for (_, edit) in self.outbox.iter().skip(self.sent) {
            rig.say(self.peer, edit.clone());
        }
        self.sent = self.outbox.len();
    }

    fn acknowledged(&mut self, rig: &Rig, seq: u32) {
        assert!(rig.disk.last_of(&self.stream.parse().unwrap()) >= Some(seq), "not durable");
        while self.outbox.pop_front_if(|(waiting, _)| *waiting <= seq).is_some() {
            self.sent = self.sent.saturating_sub(1);
        }
    }

    fn read(&mut self, rig: &mut Rig) {
        for message in rig.take(self.peer) {
            match message {
                ServerMessage::Snapshot(snapshot) => {
                    snapshot.applied.values().for_each(|seq| self.acknowledged(rig, *seq));
                    (self.revision, self.design) = (snapshot.revision, snapshot.design);
                }
                ServerMessage::Edits { revision, edits, .. } => {
                    self.revision += edits.len() as u32;
                    assert_eq!(self.revision, revision);
                    for edit in edits {
                        model::apply(&edit.ops, &mut self.design, &mut Overlay::default()).unwrap();
                        if *edit.id.stream == self.stream {
                            self.acknowledged(rig, edit.id.seq);
                        }
                    }
                }
                ServerMessage::Duplicate { id } => self.acknowledged(rig, id.seq),
                ServerMessage::Frame(frame) => assert_eq!(frame.revision, self.revision),
                ServerMessage::Rejected { reason, .. } => panic!("{reason}"),
                _ => {}
            }
        }
    }
}

fn simulate(seed: u64) {
    let (mut rig, mut rng) = (Rig::new(), Xoshiro256PlusPlus::seed_from_u64(seed));
    let mut editors = ["a", "b", "c"].map(|stream| Editor {
        stream: stream.into(),
        peer: rig.enter(Role::Editor, &[]),
        made: 0,
        outbox: VecDeque::new(),
        sent: 0,
        revision: 0,
        design: Design::default(),
    });
    for _ in 0..200 {
        let editor = &mut editors[rng.random_range(0..3)];
        match rng.random_range(0..100) {
            0..25 => editor.make(&mut rng),
            25..45 => editor.send(&mut rig),
            45..60 => editor.read(&mut rig),
            60..72 => rig.sync(),
            72..86 => rig.wait(ms(rng.random_range(0..40))),
            86..88 => rig.say(editor.peer, json!({ "type": "play" })),
            88..90 => {
                rig.fail();
                rig.wait(ms(rng.random_range(0..2_000)));
            }
            90..93 => {
                rig.take(editor.peer);
                rig.handle(Event::CaughtUp(editor.peer));
            }
            93..98 => {
                rig.leave(editor.peer);
                editor.connect(&mut rig, rng.random());
            }
            _ => {
                // The save that was under way may or may not have reached the disk.
                for change in rig.saving.take().filter(|_| rng.random()).unwrap_or_default() {
                    rig.disk.apply(&change).unwrap();
                }
                rig.crash(World::base());
                editors.iter_mut().for_each(|editor| editor.connect(&mut rig, rng.random()));
            }
        }
    }
    editors.iter_mut().for_each(|editor| editor.send(&mut rig));
    while !rig.room.is_settled() {
        rig.sync();
        rig.wait(ms(100));
    }
    assert_eq!(rig.disk.revision(), editors.iter().map(|editor| editor.made).sum::<u32>());
    for editor in &mut editors {
        editor.read(&mut rig);
        assert!(editor.outbox.is_empty());
        assert_eq!(editor.design, *rig.disk.work().design());
    }
}

#[test]
fn editors_converge_and_every_edit_lands_once() {
    for seed in 0..200 {
        assert!(std::panic::catch_unwind(|| simulate(seed)).is_ok(), "with seed {seed}");
    }
}
