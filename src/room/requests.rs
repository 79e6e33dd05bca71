//! What peers ask of a room, and whether they may.

use std::time::Instant;

use super::{
    Effect, Event, Room,
    inspectors::MAX_TARGETS,
    playback::{Control, SPEEDS},
    roster::MAX_EDITORS,
};
use crate::{
    identity::{PlayerId, Role},
    model::{Edit, Op},
    protocol::{
        ClientMessage, CloseCode, Farewell, Hello, Links, PeerId, ServerMessage, Target, VERSION,
        Welcome,
    },
    world::Stage,
};

impl Room {
    pub fn join(&mut self, hello: &Hello, now: Instant) -> Result<(PeerId, Role), Farewell> {
        self.check_showcase()?;
        let player =
            PlayerId::of(&hello.key).map_err(|error| Farewell::new(CloseCode::Malformed, error))?;
        let Some(role) = self.document().access.role(player, &hello.token) else {
            return Err(Farewell::new(CloseCode::Token, "this link does not open this room"));
        };
        if !self.roster.has_space_for(role) {
            let reason = format!("a room holds at most {MAX_EDITORS} editors");
            return Err(Farewell::new(CloseCode::Busy, reason));
        }
        if self.is_empty() {
            self.playback.wake(now);
        }
        let peer = self.roster.add(role, &hello.name, player.hue());
        hello.resume.iter().for_each(|stream| self.roster.uses(peer, stream));
        // What was put off while the room was empty, such as a new root, lands before the snapshot.
        self.handle(Event::Time, now);
        let messages = vec![self.welcome(peer, role), self.snapshot(self.roster.streams(peer))];
        self.effects.push(Effect::Start(peer, messages));
        if role.may_edit() {
            self.tell_of_failure(vec![peer]);
        }
        Ok((peer, role))
    }

    fn welcome(&self, you: PeerId, role: Role) -> ServerMessage {
        let document = self.document();
        ServerMessage::Welcome(Welcome {
            version: VERSION,
            you,
            role,
            room: self.id.clone(),
            name: document.name.clone(),
            world: document.world.clone(),
            links: Links {
                base: self.base.clone(),
                edit: role.may_edit().then(|| document.access.edit.clone()),
                watch: document.access.watch.clone(),
            },
            listed: false,
            rewound: false,
            limits: crate::protocol::EditLimits { message_bytes: 4 << 20, runes: 20_000 },
            showcase: self.is_showcase,
        })
    }

    pub(super) fn receive(&mut self, peer: PeerId, message: ClientMessage, now: Instant) {
        let Some(role) = self.roster.role(peer) else { return };
        match message {
            ClientMessage::Hello(_) => {
                self.dismiss(peer, CloseCode::OutOfTurn, "a connection says hello only once");
            }
            ClientMessage::Ping => self.send(peer, ServerMessage::Pong),
            ClientMessage::Rename { name } => self.roster.rename(peer, &name),
            ClientMessage::Inspect { target } => self.inspect(peer, target),
            ClientMessage::ShowFailure { everyone: false } => self.show_failure(peer, false, now),
            ClientMessage::Edit(edit) if !role.may_edit() => {
                let reason = "a spectator can't edit".into();
                self.send(peer, ServerMessage::Rejected { id: edit.id, reason });
            }
            _ if !role.may_edit() => self.refuse(peer, "a spectator can't steer the run".into()),
            // Not a rejection, which is final: the client comes back and sends its edits again.
            _ if self.ledger.is_full() => {
                self.dismiss(peer, CloseCode::Busy, "too many edits are waiting to be saved");
            }
            ClientMessage::Edit(edit) => {
                self.roster.uses(peer, &edit.id.stream);
                let objection = self.objection_to(&edit);
                self.ledger.edit(peer, edit, objection);
            }
            ClientMessage::Visit { level } => {
                match Stage::new(self.edition.world.clone(), &level) {
                    Some(stage) => self.ledger.visit(stage),
                    None => self.refuse(peer, format!("this world has no level `{level}`")),
                }
            }
            ClientMessage::ShowFailure { everyone: true } => self.show_failure(peer, true, now),
            ClientMessage::Play => self.control(Control::Play, now),
            ClientMessage::Pause => self.control(Control::Pause, now),
            ClientMessage::Step => self.control(Control::Step, now),
            ClientMessage::Restart { seed } => self.control(Control::Restart(seed), now),
            ClientMessage::Speed { speed } if SPEEDS.contains(&speed) => {
                self.control(Control::Speed(speed), now);
            }
            ClientMessage::Speed { .. } => {
                let (slowest, fastest) = SPEEDS.into_inner();
                self.refuse(peer, format!("the speed is {slowest} to {fastest} steps a second"));
            }
            _ => self.refuse(peer, "this server can't do that".into()),
        }
    }

    /// A level that has stopped being a sandbox may still be cleared of its paint.
    fn objection_to(&self, edit: &Edit) -> Option<String> {
        let level = self.edition.world.level(&edit.level);
        let level = level.or_else(|| self.playback.world().level(&edit.level))?;
        let paints = edit.ops.iter().any(|op| op.affects_the_map() && *op != Op::ClearOverlay);
        (paints && !level.sandbox).then(|| {
            format!("only a sandbox's map can be changed, and `{}` is a puzzle", edit.level)
        })
    }

    fn inspect(&mut self, peer: PeerId, target: Option<Target>) {
        self.inspectors.stop(peer);
        let Some(target) = target else { return };
        self.inspectors.start(peer, target, self.playback.run());
        match self.inspectors.answer(peer) {
            Some(answer) => self.send(peer, answer),
            None => self.refuse(peer, format!("{MAX_TARGETS} things are being inspected already")),
        }
    }

    pub(super) fn control(&mut self, control: Control, now: Instant) {
        if self.ledger.failure().is_some() {
            self.playback.control(control, now);
        } else {
            self.ledger.control(control);
        }
    }

    pub(super) fn refuse(&mut self, peer: PeerId, reason: String) {
        self.send(peer, ServerMessage::Refused { reason });
    }

    pub(super) fn dismiss(&mut self, peer: PeerId, code: CloseCode, reason: &str) {
        self.forget(peer);
        self.effects.push(Effect::Close(peer, Farewell::new(code, reason)));
    }
}
