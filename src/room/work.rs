//! What a room has built for one level: its designs, of which one is open, and its overlay.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    model::{self, Design, DesignId, EditError, Op, Overlay},
    protocol::Tab,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// The one of `designs` that is on the loom.
    pub open: DesignId,
    /// One for each of `designs`, in the order in which they are shown.
    tabs: Vec<Tab>,
    designs: BTreeMap<DesignId, Design>,
    pub overlay: Overlay,
}

/// One that doesn't fit does nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TabChange {
    /// Adds a design or replaces it, and opens it.
    Put(Tab, Design),
    Open(DesignId),
    Rename(Tab),
    /// The open one stays.
    Remove(DesignId),
}

fn first_tabs() -> Vec<Tab> {
    vec![Tab::default()]
}

impl Work {
    pub(super) fn new(starter: &Design, overlay: Overlay) -> Self {
        let (open, tabs) = (Tab::default().id, first_tabs());
        let designs = BTreeMap::from([(open.clone(), starter.clone())]);
        Self { open, tabs, designs, overlay }
    }

    /// The open one.
    pub fn design(&self) -> &Design {
        &self.designs[&self.open]
    }

    pub(super) fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    pub(super) fn get(&self, id: &DesignId) -> Option<(&Tab, &Design)> {
        self.tabs.iter().find(|tab| tab.id == *id).zip(self.designs.get(id))
    }

    /// That design, or if it has been deleted, the open one.
    pub(super) fn or_open(&self, id: &DesignId) -> (&Tab, &Design) {
        self.get(id).or_else(|| self.get(&self.open)).expect("the open design has a tab")
    }

    /// The map is the level's, so an edit to the map alone needs no design. Gives `None` if the
    /// edit needs one that is gone.
    pub(super) fn edit(&mut self, id: &DesignId, ops: &[Op]) -> Option<Result<(), EditError>> {
        let mut unused = ops.iter().all(Op::affects_the_map).then(Design::default);
        let design = self.designs.get_mut(id).or(unused.as_mut())?;
        Some(model::apply(ops, design, &mut self.overlay))
    }

    pub(super) fn change(&mut self, change: &TabChange) {
        match change {
            TabChange::Put(tab, design) => {
                if self.designs.insert(tab.id.clone(), design.clone()).is_none() {
                    self.tabs.push(tab.clone());
                }
                self.open = tab.id.clone();
            }
            TabChange::Open(id) if self.designs.contains_key(id) => self.open = id.clone(),
            TabChange::Rename(new) => {
                self.tabs.iter_mut().filter(|it| it.id == new.id).for_each(|it| it.clone_from(new));
            }
            TabChange::Remove(id) if *id != self.open => {
                self.tabs.retain(|tab| tab.id != *id);
                self.designs.remove(id);
            }
            TabChange::Open(_) | TabChange::Remove(_) => {}
        }
    }

    pub(super) fn is_sound(&self) -> bool {
        self.get(&self.open).is_some()
            && self.tabs.len() == self.designs.len()
            && self.designs.keys().all(|id| self.get(id).is_some())
    }
}
