//! Checks an edit against every limit, and applies it whole or not at all.

use super::{made::PAINT_ID, *};

pub const MAX_OPS: usize = 100_000;
/// The most wisps and creatures that an overlay may drop or take away.
pub const MAX_OVERLAY_ACTORS: usize = 2 * MAX_CREATURES;

impl Op {
    fn is_plain(&self) -> bool {
        use Op::*;
        !matches!(self, AddWisp { .. } | RemoveActor { .. } | ClearOverlay | Undo { .. })
    }

    fn check(&self) -> Result<(), EditError> {
        let on_the_loom =
            |at: &Point| at.is_on_the_loom().then_some(()).ok_or(EditError::OffTheLoom);
        let on_a_map =
            |at: &Cell| (at.0.max(at.1) < MAX_MAP_SIDE).then_some(()).ok_or(EditError::OffTheMap);
        let fits_a_stone = |label: &Option<String>| {
            label.as_deref().is_none_or(is_label).then_some(()).ok_or(EditError::Label)
        };
        let fits_a_note = |text: &str| is_note(text).then_some(()).ok_or(EditError::Note);
        match self {
            Self::AddRune { rune, .. } => {
                on_the_loom(&rune.at).and(few_enough(&rune.settings)).and(fits_a_stone(&rune.label))
            }
            Self::MoveRune { at, .. } | Self::MoveNote { at, .. } => on_the_loom(at),
            Self::LabelRune { label, .. } => fits_a_stone(label),
            Self::AddNote { note, .. } => on_the_loom(&note.at).and(fits_a_note(&note.text)),
            Self::WriteNote { text, .. } => fits_a_note(text),
            Self::Paint { at, tile } => {
                on_a_map(at).and(tile.as_ref().map_or(Ok(()), |tile| few_enough(&tile.settings)))
            }
            Self::DropActor { id, actor } if id.wisp().is_some() != (&*actor.kind == WISP) => {
                Err(EditError::WispId)
            }
            Self::DropActor { actor, .. } => on_a_map(&actor.at).and(few_enough(&actor.settings)),
            Self::SetLevel { to } => to.check(),
            Self::Place { id, .. } if id.wisp().is_some() || id.starts_with(PAINT_ID) => {
                Err(EditError::Level(format!("a piece can't have the id `{id}`")))
            }
            Self::Place { piece, .. } => piece.as_ref().map_or(Ok(()), Piece::check),
            Self::AddWisp { numbers, cells, .. } => {
                if numbers.len().max(cells.len()) > MAX_WISPS.into() {
                    return Err(EditError::TooMany("choices for a wisp", MAX_WISPS.into()));
                }
                if numbers.iter().any(|number| !(1..=MAX_WISPS).contains(number)) {
                    return Err(EditError::WispId);
                }
                cells.iter().try_for_each(on_a_map)
            }
            Self::Undo { did, back } if did.is_plain() && back.is_plain() => {
                did.check().and(back.check())
            }
            Self::Undo { .. } => Err(EditError::NotPlain),
            _ => Ok(()),
        }
    }
}

fn few_enough(settings: &Settings) -> Result<(), EditError> {
    (settings.len() <= MAX_SETTINGS)
        .then_some(())
        .ok_or(EditError::TooMany("settings", MAX_SETTINGS))
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    #[error("that would make more than {1} {0}")]
    TooMany(&'static str, usize),
    #[error("runes and notes must lie within {LOOM_REACH} of the loom's origin")]
    OffTheLoom,
    #[error("a label is one line of 1 to {MAX_LABEL} characters, with no control characters")]
    Label,
    #[error("a note is at most {MAX_NOTE} characters, with no control characters")]
    Note,
    #[error("a map has at most {MAX_MAP_SIDE} columns and rows")]
    OffTheMap,
    #[error("wisps, and only wisps, have the ids `wisp-1` to `wisp-{MAX_WISPS}`")]
    WispId,
    #[error("an `undo` can't hold `add-wisp`, `remove-actor`, `clear-overlay` or another `undo`")]
    NotPlain,
    #[error("{0}")]
    Level(String),
}

impl Overlay {
    /// Whether edits could have made it.
    pub fn check(&self) -> Result<(), EditError> {
        let (mut design, mut overlay) = Default::default();
        apply(&diff((&design, &overlay), (&design, self)), &mut design, &mut overlay)
    }
}

impl Design {
    /// The same design built anew by edits, so that it has no loose thread and keeps to every limit.
    pub fn checked(self) -> Result<Self, EditError> {
        let runes = self.runes.into_iter().map(|(id, rune)| Op::AddRune { id, rune });
        let threads = self.threads.into_iter().map(|thread| Op::AddThread { thread });
        let notes = self.notes.into_iter().map(|(id, note)| Op::AddNote { id, note });
        let mut design = Self::default();
        let ops: Vec<Op> = runes.chain(threads).chain(notes).collect();
        apply(&ops, &mut design, &mut Overlay::default())?;
        Ok(design)
    }
}

/// Applies all of `ops`, or leaves both `design` and `overlay` as they were.
pub fn apply(ops: &[Op], design: &mut Design, overlay: &mut Overlay) -> Result<(), EditError> {
    if ops.len() > MAX_OPS {
        return Err(EditError::TooMany("operations in one edit", MAX_OPS));
    }
    ops.iter().try_for_each(Op::check)?;
    // Nearly every edit is too small to reach a limit, and is spared the copy.
    if is_far_from_limits(ops, design, overlay) {
        writes::carry_out(ops, design, overlay, |_, _| {});
        return Ok(());
    }
    let (mut new_design, mut new_overlay) = (design.clone(), overlay.clone());
    writes::carry_out(ops, &mut new_design, &mut new_overlay, |_, _| {});
    new_design.runes.values().try_for_each(|rune| few_enough(&rune.settings))?;
    if let Some((what, _, most)) =
        sizes(&new_design, &new_overlay).into_iter().find(|(_, size, most)| size > most)
    {
        return Err(EditError::TooMany(what, most));
    }
    (*design, *overlay) = (new_design, new_overlay);
    Ok(())
}

fn sizes(design: &Design, overlay: &Overlay) -> [(&'static str, usize, usize); 5] {
    [
        ("runes", design.runes.len(), MAX_RUNES),
        ("threads", design.threads.len(), MAX_THREADS),
        ("notes", design.notes.len(), MAX_NOTES),
        ("dropped or removed creatures", overlay.actors.len(), MAX_OVERLAY_ACTORS),
        ("pieces", overlay.pieces.len(), MAX_PLACEMENTS),
    ]
}

fn is_far_from_limits(ops: &[Op], design: &Design, overlay: &Overlay) -> bool {
    let mut most_settings = 0;
    let mut settings_added = 0;
    let mut notes_added = 0;
    let mut pieces_added = 0;
    for op in ops {
        match op.action() {
            Op::AddRune { rune, .. } => most_settings = most_settings.max(rune.settings.len()),
            Op::SetRune { id, .. } => {
                let held = design.runes.get(id).map_or(0, |rune| rune.settings.len());
                most_settings = most_settings.max(held);
                settings_added += 1;
            }
            Op::AddNote { .. } => notes_added += 1,
            Op::Place { .. } => pieces_added += 1,
            _ => {}
        }
    }
    let added = [ops.len(), ops.len(), notes_added, ops.len(), pieces_added];
    most_settings + settings_added <= MAX_SETTINGS
        && sizes(design, overlay).iter().zip(added).all(|((_, size, most), it)| size + it <= *most)
}
