//! Judges a simulation by the states that the disk went through, not by how undo is worked out.

use std::{
    cmp::Ordering,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
};

use super::{editor::Undoing, *};

#[derive(Debug, PartialEq)]
pub enum Breach {
    Diverged,
    DanglingThread,
    Lost,
    Doubled,
    FriendsWorkUndone,
}

pub fn threads(design: &Design) -> Result<(), Breach> {
    let mut ends = design.threads.iter().flat_map(|thread| [&thread.from, &thread.to]);
    ends.all(|end| design.runes.contains_key(end)).then_some(()).ok_or(Breach::DanglingThread)
}

/// Every valid edit is in the log once, and no other is.
pub fn once_each(log: &[Edit], editor: &Editor) -> Result<(), Breach> {
    let mut counts = vec![0; editor.deeds.len()];
    let own = log.iter().filter(|edit| edit.id.stream == editor.stream);
    own.for_each(|edit| counts[deed_of(edit)] += 1);
    editor.deeds.iter().zip(counts).try_for_each(|(deed, count)| {
        match count.cmp(&i32::from(deed.is_valid)) {
            Ordering::Less => Err(Breach::Lost),
            Ordering::Equal => Ok(()),
            Ordering::Greater => Err(Breach::Doubled),
        }
    })
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Kind(model::RuneId),
    At(model::RuneId),
    Setting(model::RuneId, model::Name),
    Muted(model::RuneId),
    Label(model::RuneId),
    NoteAt(model::NoteId),
    Text(model::NoteId),
    Thread(model::Thread),
    Cell(model::Cell),
    Actor(model::PlacementId),
    Piece(model::PlacementId),
    Property(usize),
}

/// A hash of each value that a state holds.
fn facts((design, overlay): &State) -> BTreeMap<Key, u64> {
    fn hash(value: impl Hash) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
    }
    let mut facts = BTreeMap::new();
    for (id, rune) in &design.runes {
        facts.insert(Key::Kind(id.clone()), hash(&rune.kind));
        facts.insert(Key::At(id.clone()), hash((rune.at.0, rune.at.1)));
        facts.extend(rune.muted.then(|| (Key::Muted(id.clone()), 0)));
        facts.extend(rune.label.as_ref().map(|label| (Key::Label(id.clone()), hash(label))));
        for (setting, value) in &rune.settings {
            facts.insert(Key::Setting(id.clone(), setting.clone()), hash(value));
        }
    }
    for (id, note) in &design.notes {
        facts.insert(Key::NoteAt(id.clone()), hash((note.at.0, note.at.1)));
        facts.insert(Key::Text(id.clone()), hash(&note.text));
    }
    facts.extend(design.threads.iter().map(|thread| (Key::Thread(thread.clone()), 0)));
    facts.extend(overlay.tiles.iter().map(|(at, tile)| (Key::Cell(*at), hash(tile))));
    facts.extend(overlay.actors.iter().map(|(id, actor)| (Key::Actor(id.clone()), hash(actor))));
    facts.extend(overlay.pieces.iter().map(|(id, it)| (Key::Piece(id.clone()), hash(json!(it)))));
    let properties = overlay.plan.properties().into_iter().enumerate();
    facts.extend(properties.map(|(index, it)| (Key::Property(index), hash(json!(it)))));
    facts
}

/// No undo changes what a friend changed after the edit that it takes back. The one excuse is that
/// the value is just what its author left there, and that they had not seen the friend at it.
/// Gives how many undos changed anything.
pub fn undos(start: Overlay, log: &[Edit], editors: &[Editor]) -> Result<usize, Breach> {
    let mut state = (Design::default(), start);
    let (mut before, mut effective) = (facts(&state), 0);
    let mut changes: Vec<(u32, &Edit, Vec<Key>)> = Vec::new();
    for (revision, edit) in (1..).zip(log) {
        model::apply(&edit.ops, &mut state.0, &mut state.1).unwrap();
        threads(&state.0)?;
        let after = facts(&state);
        let keys = before.keys().chain(after.keys());
        let changed: Vec<Key> =
            keys.filter(|it| before.get(*it) != after.get(*it)).cloned().collect();
        let author = editors.iter().find(|editor| editor.stream == edit.id.stream).unwrap();
        if let Some(Undoing { target, left, seen }) = &author.deeds[deed_of(edit)].undoes {
            effective += usize::from(!changed.is_empty());
            let is_own = |other: &Edit| other.id.stream == author.stream;
            let since = changes.iter().rev();
            let since =
                since.take_while(|(_, other, _)| !is_own(other) || deed_of(other) != *target);
            for (revision, _, theirs) in since.filter(|(_, other, _)| !is_own(other)) {
                for key in theirs.iter().filter(|key| changed.contains(key)) {
                    let left = facts(left);
                    if seen.contains(revision) || left.get(key) != before.get(key) {
                        println!("{key:?} of revision {revision} is undone by {edit:?}");
                        return Err(Breach::FriendsWorkUndone);
                    }
                }
            }
        }
        changes.push((revision, edit, changed));
        before = after;
    }
    Ok(effective)
}
