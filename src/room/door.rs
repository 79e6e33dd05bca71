//! Who is let in, and who may take a copy.

use std::time::Instant;

use super::{
    Document, Effect, Event, Room, history::no_such, powers::REMOVED, presence::reporting_gap,
};
use crate::{
    identity::{Access, Denied, PlayerId, Role, Secret},
    protocol::{
        CheckpointId, CloseCode, EditLimits, Farewell, Hello, MAX_CHAT_LENGTH, PeerId,
        ServerMessage, VERSION, Welcome,
    },
};

/// How many editors are remembered to have had the room's notice.
const MAX_NOTIFIED: usize = 1_024;

impl Room {
    /// `is_owner` tells whether the key shares an owner with the room, if that is known.
    pub fn join(
        &mut self,
        hello: &Hello,
        is_owner: Option<bool>,
        now: Instant,
    ) -> Result<(PeerId, Role), Farewell> {
        let player =
            PlayerId::of(&hello.key).map_err(|error| Farewell::new(CloseCode::Malformed, error))?;
        // Nobody asks whose a spectator's key is, so it needs a good token like anyone's.
        let is_owner = if hello.spectate { Some(false) } else { is_owner };
        let role = self.admit(player, is_owner, &hello.token)?;
        let role = if hello.spectate { Role::Spectator } else { role };
        if let Some(earlier) = hello.page.as_ref().and_then(|page| self.roster.on(player, page)) {
            self.dismiss(earlier, CloseCode::Replaced, "this page has connected again");
        }
        if let Some(reason) = self.roster.objection_to(role, &self.limits) {
            return Err(Farewell::new(CloseCode::Busy, reason));
        }
        if self.is_empty() {
            self.playback.wake(now);
        }
        let peer = self.roster.add(player, role, &hello.name, hello.page.clone());
        hello.resume.iter().for_each(|stream| self.roster.uses(peer, stream));
        if role.may_edit() {
            self.feats.review();
        }
        // What was put off while the room was empty, such as a new root, lands before the snapshot.
        self.handle(Event::Time, now);
        let mut messages = vec![self.welcome(peer, role, hello), self.snapshot(Some(peer))];
        if role.may_edit() {
            messages.extend(self.notice_for(player));
        }
        messages.extend(self.company(role));
        self.effects.push(Effect::Start(peer, messages));
        Ok((peer, role))
    }

    /// A copy of what is durable, with `player` as its host. Whoever asks for a `checkpoint` is
    /// found to be allowed it, and the caller reads it.
    pub fn fork(
        &self,
        player: PlayerId,
        is_owner: Option<bool>,
        token: &Secret,
        checkpoint: Option<CheckpointId>,
    ) -> Result<Document, Farewell> {
        let role = self.admit(player, is_owner, token)?;
        if let Some(checkpoint) = checkpoint {
            if !role.may_edit() {
                return Err(Farewell::new(
                    CloseCode::Token,
                    "only an editor can fork a checkpoint",
                ));
            }
            let missing = || Farewell::new(CloseCode::NoRoom, no_such(checkpoint));
            self.document().shelf().get(checkpoint).ok_or_else(missing)?;
        }
        Ok(self.document().fork(Access::new(player)))
    }

    fn admit(
        &self,
        player: PlayerId,
        is_owner: Option<bool>,
        token: &Secret,
    ) -> Result<Role, Farewell> {
        self.check_showcase()?;
        let player = self.document().access.stand_in(player, is_owner);
        let role = self.document().access.role(player, token).map_err(|denied| match denied {
            Denied::Token => Farewell::new(CloseCode::Token, "this link does not open this room"),
            Denied::Barred => Farewell::new(CloseCode::Removed, REMOVED),
        })?;
        // Coming in now would teach them the new link, and turning them away for good would tell
        // of a change that may yet be lost.
        if self.ledger.head().access.role(player, token) != Ok(role) {
            return Err(Farewell::new(CloseCode::Busy, "the room's links are being changed"));
        }
        Ok(role)
    }

    /// The role of a peer that is here, and not on its way out.
    pub(super) fn standing(&self, peer: PeerId) -> Option<Role> {
        let (player, role) = self.roster.identity(peer)?;
        let access = &self.ledger.head().access;
        (!access.bars(access.seated(player, role))).then_some(role)
    }

    fn welcome(&self, you: PeerId, role: Role, hello: &Hello) -> ServerMessage {
        let document = self.document();
        ServerMessage::Welcome(Welcome {
            version: VERSION,
            you,
            role,
            room: self.id.clone(),
            name: document.name.clone(),
            world: document.world.clone(),
            links: self.links(role),
            showcase: self.is_showcase,
            listed: document.listed,
            rewound: hello.seen.as_ref().is_some_and(|seen| !document.has_been_at(seen)),
            limits: EditLimits {
                message_bytes: self.limits.message_bytes,
                runes: self.limits.runes,
                presence_gap: reporting_gap(&self.limits).as_millis() as u32,
                chat_length: MAX_CHAT_LENGTH,
            },
        })
    }

    /// Each editor who comes while the room stays open is told `text`, once.
    pub fn post_notice(&mut self, text: String) {
        self.notice = Some((text, Vec::new()));
    }

    pub fn has_host_had_notice(&self) -> bool {
        let access = &self.document().access;
        self.notice.iter().flat_map(|(_, told)| told).any(|&player| access.is_host(player))
    }

    fn notice_for(&mut self, player: PlayerId) -> Option<ServerMessage> {
        let (text, told) = self.notice.as_mut().filter(|(_, told)| !told.contains(&player))?;
        if told.len() < MAX_NOTIFIED || self.ledger.durable().access.is_host(player) {
            told.push(player);
        }
        Some(ServerMessage::Notice { text: text.clone(), lasting: true })
    }

    pub(super) fn forget(&mut self, peer: PeerId) {
        self.roster.remove(peer);
        self.presences.forget(peer);
        self.chat.forget(peer);
        self.inspectors.forget(peer);
        self.gazers.forget(peer);
        self.recalls.forget(peer);
        self.verdicts.forget(peer);
        self.history.forget(peer);
        self.feats.forget(peer);
    }

    pub(super) fn dismiss(&mut self, peer: PeerId, code: CloseCode, reason: &str) {
        self.forget(peer);
        self.effects.push(Effect::Close(peer, Farewell::new(code, reason)));
    }
}
