//! Editors who edit, undo and redo over bad links, a disk that fails and a server that crashes.

mod audit;
mod editor;

use std::panic::AssertUnwindSafe;

use audit::Breach;
use editor::{Editor, Fault, deed_of};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::{
    model::{self, Design, Edit, LOOM_REACH, Op, Overlay, Point},
    room::making::objection_to_making,
};

type State = (Design, Overlay);

fn sandbox() -> Arc<World> {
    let level = "name = 'Pen'\nsandbox = true\nmap = '@ . . .'";
    World::base().with(&[("world/levels/first-light.toml", level)])
}

/// Notes the edits of the save that is under way.
fn note(rig: &Rig, log: &mut Vec<Edit>) {
    for change in rig.saving.iter().flatten() {
        if let Change::Edit(edit) = change {
            log.push(edit.clone());
        }
    }
}

/// The first editor has the `fault`. Gives how many undos and redos changed anything.
fn simulate(world: &Arc<World>, seed: u64, fault: Option<Fault>) -> Result<usize, Breach> {
    let (mut rig, mut rng) = (Rig::on(world.clone()), Xoshiro256PlusPlus::seed_from_u64(seed));
    if seed.is_multiple_of(3) {
        let maker = rig.join(Role::Editor);
        rig.say(maker, json!({ "type": "make-level", "remix": false }));
        rig.settle();
        rig.leave(maker);
    }
    let (level, start) = (rig.disk.level().clone(), rig.disk.work().overlay.clone());
    let mut editors = [("a", fault), ("b", None), ("c", None)]
        .map(|(stream, fault)| Editor::new(stream, fault, &mut rig));
    let mut log = Vec::new();
    // From a short repertoire, editors often write the same values, which is hardest on undo.
    let ops = std::iter::repeat_with(|| model::random_op(&mut rng));
    let ops = ops.filter(|op| objection_to_making(&level, op).is_none());
    let repertoire: Vec<Op> = ops.take([4, 8, 24, 256][seed as usize % 4]).collect();
    for _ in 0..150 {
        let editor = &mut editors[rng.random_range(0..3)];
        match rng.random_range(0..100) {
            0..16 => {
                let count = rng.random_range(1..4);
                editor.edit(repertoire.sample(&mut rng, count).cloned().collect(), true);
            }
            16 => {
                let (id, at) = ("a".parse().unwrap(), Point(LOOM_REACH + 1, 0));
                editor.edit(vec![model::random_op(&mut rng), Op::MoveRune { id, at }], false);
            }
            17..25 => editor.undo(false),
            25..30 => editor.undo(true),
            30..50 => editor.send(&mut rig, rng.random_range(1..5)),
            50..72 => editor.read(&mut rig, rng.random_range(1..12))?,
            72..84 => {
                note(&rig, &mut log);
                rig.sync();
            }
            84..93 => rig.wait(ms(rng.random_range(0..40))),
            93 => {
                rig.fail();
                rig.wait(ms(rng.random_range(0..2_000)));
            }
            94 => {
                rig.take(editor.peer);
                rig.handle(Event::CaughtUp(editor.peer));
            }
            95..99 => {
                rig.leave(editor.peer);
                editor.connect(&mut rig, rng.random_ratio(7, 8));
            }
            _ => {
                // The save that was under way may or may not have reached the disk.
                if rng.random() {
                    note(&rig, &mut log);
                    rig.saving.iter().flatten().for_each(|change| rig.disk.apply(change).unwrap());
                }
                rig.crash(world.clone());
                editors
                    .iter_mut()
                    .for_each(|editor| editor.connect(&mut rig, rng.random_ratio(7, 8)));
            }
        }
    }
    for editor in &mut editors {
        editor.read(&mut rig, usize::MAX)?;
        editor.send(&mut rig, usize::MAX);
    }
    while !rig.room.is_settled() {
        note(&rig, &mut log);
        rig.sync();
        rig.wait(ms(100));
    }
    let work = rig.disk.work();
    let saved = (work.design().clone(), work.overlay.clone());
    for editor in &mut editors {
        editor.read(&mut rig, usize::MAX)?;
        audit::once_each(&log, editor)?;
        if editor.state != saved || !editor.outbox.is_empty() {
            return Err(Breach::Diverged);
        }
    }
    audit::undos(start, &log, &editors)
}

#[test]
fn editors_converge_and_every_edit_lands_once_and_no_undo_harms_a_friend() {
    let (world, seeds) = (sandbox(), 1_000);
    let run =
        |seed| match std::panic::catch_unwind(AssertUnwindSafe(|| simulate(&world, seed, None))) {
            Ok(Ok(undos)) => undos,
            outcome => panic!("with seed {seed}: {outcome:?}"),
        };
    let undos: usize = (0..seeds).map(run).sum();
    assert!(undos > 3 * seeds as usize, "only {undos} undos did anything");
}

#[test]
fn each_check_catches_a_faulty_editor() {
    let world = sandbox();
    for (fault, breach) in [
        (Fault::Trusting, Breach::Lost),
        (Fault::Renumbering, Breach::Doubled),
        (Fault::Deaf, Breach::Diverged),
        (Fault::Untidy, Breach::DanglingThread),
        (Fault::Forceful, Breach::FriendsWorkUndone),
        (Fault::Heedless, Breach::FriendsWorkUndone),
    ] {
        let mut found = (0..1_000).filter_map(|seed| simulate(&world, seed, Some(fault)).err());
        assert!(found.any(|found| found == breach), "{fault:?} went unnoticed");
    }
}
