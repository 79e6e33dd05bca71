//! Making, opening, naming and deleting the designs of the room's level.

use std::time::Instant;

use super::{Change, Room, names, size::bytes_of, work::TabChange};
use crate::{
    model::{Design, DesignId, LevelId},
    protocol::{NewDesign, PeerId, ServerMessage, Tab},
};

/// For one level.
pub const MAX_DESIGNS: usize = 16;
const MAX_NAME: usize = 32;

fn tab_of(id: DesignId, name: &str) -> Result<Tab, String> {
    Ok(Tab { id, name: names::tidy(name, MAX_NAME).ok_or("a design needs a name")? })
}

impl Room {
    fn check_level(&self, level: &LevelId) -> Result<(), String> {
        let is_here = level == self.ledger.head().level();
        is_here.then_some(()).ok_or_else(|| "the room has gone to another level".into())
    }

    fn find_design(&self, level: &LevelId, id: &DesignId) -> Result<&Design, String> {
        self.check_level(level)?;
        let found = self.ledger.head().work().get(id);
        found.map(|(_, design)| design).ok_or_else(|| "that design has been deleted".into())
    }

    pub(super) fn check_space_for_a_tab(&self, level: &LevelId) -> Result<(), String> {
        if self.ledger.head().work_on(level).is_some_and(|it| it.tabs().len() >= MAX_DESIGNS) {
            return Err(format!("a level has at most {MAX_DESIGNS} designs; delete one first"));
        }
        Ok(())
    }

    pub(super) fn new_design(
        &mut self,
        peer: PeerId,
        NewDesign { level, design, name, copy, content }: NewDesign,
        now: Instant,
    ) -> Result<(), String> {
        self.check_level(&level)?;
        if self.ledger.head().work().get(&design).is_some() {
            return Err(format!("this level has a design `{design}` already"));
        }
        self.check_space_for_a_tab(&level)?;
        let tab = tab_of(design, &name)?;
        self.roster.allowance(peer).check(now)?;
        let design = match copy {
            Some(original) => self.find_design(&level, &original)?.clone(),
            None => content.unwrap_or_default().checked().map_err(|error| error.to_string())?,
        };
        let bytes = bytes_of(&(&tab, &tab.id, &design));
        self.roster.allowance(peer).spend(bytes, now);
        self.objection_to_design(&design, bytes).map_or(Ok(()), Err)?;
        self.turn_to(peer, TabChange::Put(tab, design), now);
        Ok(())
    }

    pub(super) fn open_design(
        &mut self,
        peer: PeerId,
        level: &LevelId,
        design: DesignId,
        now: Instant,
    ) -> Result<(), String> {
        self.find_design(level, &design)?;
        if design != self.ledger.head().work().open {
            self.roster.allowance(peer).check(now)?;
            self.turn_to(peer, TabChange::Open(design), now);
        }
        Ok(())
    }

    pub(super) fn rename_design(
        &mut self,
        level: &LevelId,
        design: DesignId,
        name: &str,
    ) -> Result<(), String> {
        self.find_design(level, &design)?;
        self.ledger.amend(Change::Tab(TabChange::Rename(tab_of(design, name)?)));
        Ok(())
    }

    /// What it held goes into the room's history, in the same save.
    pub(super) fn delete_design(
        &mut self,
        peer: PeerId,
        level: &LevelId,
        design: DesignId,
        now: Instant,
    ) -> Result<(), String> {
        let is_bare = *self.find_design(level, &design)? == Design::default();
        let work = self.ledger.head().work();
        let (tabs, was_open) = (work.tabs(), work.open == design);
        let before = tabs.iter().take_while(|tab| tab.id != design).last();
        let neighbour = before.or(tabs.get(1)).ok_or("a level keeps at least one design")?;
        let neighbour = neighbour.id.clone();
        self.roster.allowance(peer).check(now)?;
        if !is_bare {
            self.keep_before_deleting(peer, &design, now);
        }
        if was_open {
            self.turn_to(peer, TabChange::Open(neighbour), now);
        }
        self.ledger.amend(Change::Tab(TabChange::Remove(design)));
        Ok(())
    }

    /// The peer pays for the snapshot that each editor will be sent.
    pub(super) fn turn_to(&mut self, peer: PeerId, change: TabChange, now: Instant) {
        self.ledger.amend(Change::Tab(change));
        let work = self.ledger.head().work();
        let bytes = bytes_of(&(work.design(), &work.overlay));
        let copies = self.roster.editors().len();
        self.roster.allowance(peer).spend(bytes.saturating_mul(copies), now);
    }

    /// Once it is durable. Another design has a run of its own, from the start.
    pub(super) fn tabs_changed(&mut self, change: &TabChange, now: Instant) {
        if let TabChange::Put(..) | TabChange::Open(_) = change {
            let stage = self.stage_in_edition();
            self.change_level(stage.unwrap_or_else(|| self.playback.run().stage().clone()), now);
        } else {
            let tabs = self.document().work().tabs().to_vec();
            self.broadcast(ServerMessage::Tabs { tabs });
        }
    }
}
