//! The edit that leads from one state to another.

use std::collections::BTreeSet;

use super::{Design, Op, Overlay, Rune, RuneId, Thread};

/// Operations that turn `from` into `to`, and write nothing that the two have in common.
pub fn diff(from: (&Design, &Overlay), to: (&Design, &Overlay)) -> Vec<Op> {
    let mut ops = Vec::new();
    diff_designs(from.0, to.0, &mut ops);
    diff_notes(from.0, to.0, &mut ops);
    diff_overlays(from.1, to.1, &mut ops);
    ops
}

fn diff_designs(from: &Design, to: &Design, ops: &mut Vec<Op>) {
    // No operation changes a rune's kind, so such a rune goes and comes back.
    let stays = |id: &RuneId| {
        from.runes.get(id).zip(to.runes.get(id)).is_some_and(|(old, new)| old.kind == new.kind)
    };
    let gone = from.runes.keys().filter(|id| !stays(id));
    ops.extend(gone.map(|id| Op::RemoveRune { id: id.clone() }));
    for (id, rune) in &to.runes {
        if stays(id) {
            diff_runes(id, &from.runes[id], rune, ops);
        } else {
            ops.push(Op::AddRune { id: id.clone(), rune: rune.clone() });
        }
    }
    let is_left = |thread: &&Thread| stays(&thread.from) && stays(&thread.to);
    let left: BTreeSet<Thread> = from.threads.iter().filter(is_left).cloned().collect();
    ops.extend(left.difference(&to.threads).cloned().map(|thread| Op::RemoveThread { thread }));
    ops.extend(to.threads.difference(&left).cloned().map(|thread| Op::AddThread { thread }));
}

fn diff_runes(id: &RuneId, from: &Rune, to: &Rune, ops: &mut Vec<Op>) {
    if from.at != to.at {
        ops.push(Op::MoveRune { id: id.clone(), at: to.at });
    }
    if from.muted != to.muted {
        ops.push(Op::MuteRune { id: id.clone(), muted: to.muted });
    }
    if from.label != to.label {
        ops.push(Op::LabelRune { id: id.clone(), label: to.label.clone() });
    }
    for setting in from.settings.keys().chain(to.settings.keys()).collect::<BTreeSet<_>>() {
        let value = to.settings.get(setting).cloned();
        if from.settings.get(setting) != value.as_ref() {
            ops.push(Op::SetRune { id: id.clone(), setting: setting.clone(), value });
        }
    }
}

fn diff_notes(from: &Design, to: &Design, ops: &mut Vec<Op>) {
    let gone = from.notes.keys().filter(|id| !to.notes.contains_key(*id));
    ops.extend(gone.map(|id| Op::RemoveNote { id: id.clone() }));
    for (id, note) in &to.notes {
        let Some(old) = from.notes.get(id) else {
            ops.push(Op::AddNote { id: id.clone(), note: note.clone() });
            continue;
        };
        if old.at != note.at {
            ops.push(Op::MoveNote { id: id.clone(), at: note.at });
        }
        if old.text != note.text {
            ops.push(Op::WriteNote { id: id.clone(), text: note.text.clone() });
        }
    }
}

fn diff_overlays(from: &Overlay, to: &Overlay, ops: &mut Vec<Op>) {
    for at in from.tiles.keys().chain(to.tiles.keys()).collect::<BTreeSet<_>>() {
        if from.tiles.get(at) != to.tiles.get(at) {
            ops.push(Op::Paint { at: *at, tile: to.tiles.get(at).cloned() });
        }
    }
    for id in from.actors.keys().chain(to.actors.keys()).collect::<BTreeSet<_>>() {
        if from.actors.get(id) != to.actors.get(id) {
            ops.push(to.actor_as_op(id));
        }
    }
    let properties = from.plan.properties().into_iter().zip(to.plan.properties());
    ops.extend(properties.filter(|(old, new)| old != new).map(|(_, to)| Op::SetLevel { to }));
    for id in from.pieces.keys().chain(to.pieces.keys()).collect::<BTreeSet<_>>() {
        if from.pieces.get(id) != to.pieces.get(id) {
            ops.push(Op::Place { id: id.clone(), piece: to.pieces.get(id).cloned() });
        }
    }
}
