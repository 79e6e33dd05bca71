//! What only the host may do. Each is saved like an edit, and takes effect once it is durable.

use super::{Change, Room, document::MAX_NAME, names};
use crate::{
    identity::{Access, Role, Secret},
    protocol::{CloseCode, LinkKind, Links, PeerId, ServerMessage},
};

pub const REMOVED: &str = "the host has removed you from this room";

impl Room {
    pub(super) fn rename(&mut self, name: &str) -> Result<(), String> {
        let name = names::tidy(name, MAX_NAME).ok_or("a room needs a name")?;
        self.ledger.amend(Change::Rename(name));
        Ok(())
    }

    pub(super) fn renew_link(&mut self, link: LinkKind) {
        let mut access = self.ledger.head().access.clone();
        match link {
            LinkKind::Edit => access.edit = Secret::random(),
            LinkKind::Watch => access.watch = Secret::random(),
        }
        self.ledger.amend(Change::Access(access));
    }

    /// The bar and the new link are one change, so there is no moment at which they could learn it.
    pub(super) fn remove_person(&mut self, person: PeerId, renew: bool) -> Result<(), String> {
        let player = match self.roster.identity(person) {
            Some((player, Role::Editor)) => player,
            Some((_, Role::Host)) => return Err("the host can't be removed".into()),
            _ => return Err("that person is not editing in this room".into()),
        };
        let mut access = self.ledger.head().access.clone();
        access.bar(access.seated(player, Role::Editor));
        if renew {
            access.edit = Secret::random();
        }
        self.ledger.amend(Change::Access(access));
        Ok(())
    }

    pub(super) fn readmit(&mut self) {
        let mut access = self.ledger.head().access.clone();
        access.lift_bars();
        self.ledger.amend(Change::Access(access));
    }

    pub(super) fn links(&self, role: Role) -> Links {
        let Access { edit, watch, .. } = &self.document().access;
        let edit = role.may_edit().then(|| edit.clone());
        Links { base: self.base.clone(), edit, watch: watch.clone() }
    }

    pub(super) fn details(&self, role: Role) -> ServerMessage {
        let document = self.document();
        let (name, listed) = (document.name.clone(), document.listed);
        ServerMessage::Room { name, listed, links: self.links(role) }
    }

    pub(super) fn details_changed(&mut self) {
        self.send_to(self.roster.editors(), self.details(Role::Editor));
        self.send_to(self.roster.spectators(), self.details(Role::Spectator));
    }

    /// Whoever has to go is gone before anyone is told of a new link.
    pub(super) fn access_changed(&mut self, before: &Access) {
        let access = self.document().access.clone();
        let is_watch_renewed = access.watch != before.watch;
        for (peer, player, role) in self.roster.everyone() {
            if access.bars(access.seated(player, role)) {
                self.dismiss(peer, CloseCode::Removed, REMOVED);
            } else if is_watch_renewed && !role.may_edit() {
                self.dismiss(peer, CloseCode::Token, "the host has renewed the watch link");
            }
        }
        self.send_to(self.roster.editors(), self.details(Role::Editor));
    }

    pub(super) fn deletion_failed(&mut self, cause: &str) {
        if let Some(peer) = self.ledger.deletion_failed() {
            self.refuse(peer, format!("the room could not be deleted: {cause}"));
        }
    }
}
