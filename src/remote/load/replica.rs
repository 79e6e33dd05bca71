//! What one bot knows of its room, and whether each message follows from the last.

use serde::Serialize;

use crate::{
    content::Hash,
    model::{self, Design, DesignId, Edit, LevelId, Overlay},
    protocol::{Frame, Snapshot, Step},
    remote::scene::View,
};

/// A message that doesn't follow from those before.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Slip {
    #[error("a step was missed or repeated")]
    Step,
    #[error("an edit was missed or repeated")]
    Revision,
    #[error("an edit did not fit the design")]
    Misfit,
}

pub struct Replica {
    pub root: Hash,
    pub level: LevelId,
    pub design: DesignId,
    revision: u32,
    step: u64,
    whole: Option<Box<Whole>>,
}

#[derive(Serialize)]
struct Whole {
    design: Design,
    overlay: Overlay,
    view: View,
}

impl Replica {
    /// Unless it `keeps_all`, it only counts steps and edits.
    pub fn new(snapshot: &Snapshot, keeps_all: bool) -> Self {
        let Snapshot { root, revision, level, design_id, design, overlay, view, .. } = snapshot;
        let whole =
            || Whole { design: design.clone(), overlay: overlay.clone(), view: View::of(view) };
        Self {
            root: *root,
            level: level.clone(),
            design: design_id.clone(),
            revision: *revision,
            step: view.step,
            whole: keeps_all.then(|| whole().into()),
        }
    }

    pub fn enter(&mut self, frame: &Frame) -> Result<(), Slip> {
        self.root = frame.root;
        if frame.revision == self.revision { Ok(()) } else { Err(Slip::Revision) }
    }

    /// Gives whether the run went forward, and was not just changed or started again.
    pub fn take(&mut self, step: &Step) -> Result<bool, Slip> {
        let went = step.step.checked_sub(self.step).filter(|went| *went <= 1);
        let went_forward = !step.reset && went.ok_or(Slip::Step)? == 1;
        self.step = step.step;
        self.whole.iter_mut().for_each(|whole| whole.view.apply(step));
        Ok(went_forward)
    }

    pub fn edit(&mut self, edits: &[Edit], revision: u32) -> Result<(), Slip> {
        if u64::from(revision) != u64::from(self.revision) + edits.len() as u64 {
            return Err(Slip::Revision);
        }
        self.revision = revision;
        let Some(Whole { design, overlay, .. }) = self.whole.as_deref_mut() else { return Ok(()) };
        for edit in edits.iter().filter(|edit| edit.level == self.level) {
            // The map is the same under every design of the level.
            let design =
                if edit.design == self.design { &mut *design } else { &mut Design::default() };
            model::apply(&edit.ops, design, overlay).map_err(|_| Slip::Misfit)?;
        }
        Ok(())
    }

    /// Of where it has got to.
    pub fn place(&self) -> Hash {
        digest(&(self.root, &self.level, &self.design, self.revision, self.step))
    }

    /// Of all that it keeps.
    pub fn digest(&self) -> Hash {
        self.whole.as_ref().map_or_else(|| self.place(), |whole| digest(&(self.place(), whole)))
    }
}

fn digest(state: &impl Serialize) -> Hash {
    Hash::of(&rmp_serde::to_vec(state).expect("it is plain data"))
}
