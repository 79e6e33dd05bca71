//! What peers ask of a room, and whether they may.

use std::time::Instant;

use super::{
    Change, Room,
    playback::{Control, SPEEDS},
    size::bytes_of,
    watches::MAX_WATCHED,
};
use crate::{
    identity::Role,
    model::{Edit, LevelId},
    protocol::{ClientMessage, CloseCode, PeerId, ServerMessage, Target},
    world::Stage,
};

const NO_STEERING: &str = "a spectator can't steer the run";
const WAITS: &str = "That takes effect once the server can save again. If the server stops before \
                     then, do it again.";

/// Why someone in `role` may not ask for `message`.
fn denial(role: Role, message: &ClientMessage) -> Option<&'static str> {
    use ClientMessage::*;
    let (is_allowed, reason) = match message {
        Hello(_) | Ping | Rename { .. } | Inspect { .. } | ShowFailure { everyone: false } => {
            return None;
        }
        Edit(_) | NewDesign(_) | OpenDesign { .. } | RenameDesign { .. } | DeleteDesign { .. } => {
            (role.may_edit(), "a spectator can't edit")
        }
        Recall { .. } | Gaze { .. } => return None,
        StepBack | Seek { .. } | Repeat { .. } | Breakpoints { .. } => {
            (role.may_edit(), NO_STEERING)
        }
        Presence(_) | Chat { .. } => (role.may_edit(), "a spectator is neither seen nor heard"),
        MakeLevel { .. } => (role.may_edit(), "a spectator can't make a level"),
        Visit { .. } | Play | Pause | Step | Restart { .. } | Speed { .. } | ShowFailure { .. } => {
            (role.may_edit(), NO_STEERING)
        }
        Checkpoint { .. } | History | Preview { .. } | Restore { .. } => {
            (role.may_edit(), "a spectator can't use the room's history")
        }
        ForgetCheckpoint { .. }
        | RenameRoom { .. }
        | ListRoom { .. }
        | RenewLink { .. }
        | RemovePerson { .. }
        | Readmit
        | DeleteRoom => (role == Role::Host, "only the room's host can do that"),
    };
    (!is_allowed).then_some(reason)
}

impl Room {
    pub(super) fn receive(&mut self, peer: PeerId, message: ClientMessage, now: Instant) {
        let Some(role) = self.standing(peer) else { return };
        match (denial(role, &message), message) {
            (Some(reason), ClientMessage::Edit(Edit { id, .. })) => {
                self.send(peer, ServerMessage::Rejected { id, reason: reason.into() });
            }
            (Some(reason), _) => self.refuse(peer, reason.into()),
            (None, message) => {
                let is_edit = matches!(message, ClientMessage::Edit(_));
                let backlog = self.ledger.backlog();
                self.grant(peer, role, message, now)
                    .unwrap_or_else(|reason| self.refuse(peer, reason));
                // A client sends its edits again, but nothing else.
                if !is_edit && self.ledger.failure().is_some() && self.ledger.backlog() > backlog {
                    self.send(peer, ServerMessage::Notice { text: WAITS.into(), lasting: true });
                }
            }
        }
    }

    fn grant(
        &mut self,
        peer: PeerId,
        role: Role,
        message: ClientMessage,
        now: Instant,
    ) -> Result<(), String> {
        use ClientMessage::*;
        match message {
            Hello(_) => {
                self.dismiss(peer, CloseCode::OutOfTurn, "a connection says hello only once")
            }
            Ping => self.send(peer, ServerMessage::Pong),
            Rename { name } => self.roster.rename(peer, &name),
            Presence(news) => self.presences.report(peer, *news),
            Chat { text } => self.say(peer, &text, now),
            Inspect { target } => self.inspect(peer, role, target)?,
            Recall { step } => self.recalls.ask(peer, step),
            Gaze { runes } => {
                self.gazers.choose(peer, role, runes, &mut self.playback)?;
                let none = ServerMessage::Gazes { gazes: Vec::new() };
                self.send(peer, self.gazers.answer(peer).unwrap_or(none));
            }
            Breakpoints { runes, on } => {
                self.playback.set_breakpoints(runes, on, self.ledger.head().work().design())?;
            }
            ShowFailure { everyone: false } => self.show_failure(peer, false, now),
            History => self.follow_history(peer, now)?,
            Preview { checkpoint } => self.read_checkpoint(peer, checkpoint, None, now)?,
            DeleteRoom => self.ledger.delete(peer),
            // All the rest wait in the ledger. This is not a rejection, which is final: the client
            // comes back and sends its edits again.
            _ if self.ledger.is_full() => {
                self.dismiss(peer, CloseCode::Busy, "too many edits are waiting to be saved");
            }
            Edit(edit) => self.edit(peer, edit, now),
            Visit { level } => self.visit(peer, &level, now)?,
            MakeLevel { remix } => self.make_level(peer, remix, now)?,
            NewDesign(request) => self.new_design(peer, request, now)?,
            OpenDesign { level, design } => self.open_design(peer, &level, design, now)?,
            RenameDesign { level, design, name } => self.rename_design(&level, design, &name)?,
            DeleteDesign { level, design } => self.delete_design(peer, &level, design, now)?,
            ShowFailure { everyone: true } => self.show_failure(peer, true, now),
            Play => self.control(Control::Play, now),
            Pause => self.control(Control::Pause, now),
            Step => self.control(Control::Step, now),
            StepBack => self.control(Control::StepBack, now),
            Seek { step } => self.control(Control::Seek(step), now),
            Repeat { on } => self.control(Control::Repeat(on), now),
            Restart { seed } => self.control(Control::Restart(seed), now),
            Speed { speed } if SPEEDS.contains(&speed) => self.control(Control::Speed(speed), now),
            Speed { .. } => {
                let (slowest, fastest) = SPEEDS.into_inner();
                return Err(format!("the speed is {slowest} to {fastest} steps a second"));
            }
            Checkpoint { name } => self.keep_by_name(peer, &name, now)?,
            Restore { checkpoint, stream } => {
                self.read_checkpoint(peer, checkpoint, Some(stream), now)?;
            }
            ForgetCheckpoint { checkpoint } => self.forget_checkpoint(checkpoint)?,
            RenameRoom { name } => self.rename(&name)?,
            ListRoom { listed } => self.ledger.amend(Change::List(listed)),
            RenewLink { link } => self.renew_link(link),
            Readmit => self.readmit(),
            RemovePerson { person, renew } => self.remove_person(person, renew)?,
        }
        Ok(())
    }

    fn edit(&mut self, peer: PeerId, edit: Edit, now: Instant) {
        self.roster.uses(peer, &edit.id.stream);
        if self.ledger.turn_away_duplicate(peer, &edit.id) {
            return;
        }
        let objection = self.objection_to(&edit);
        if objection.is_none() {
            self.note_edit(peer, &edit, now);
        }
        self.ledger.edit(peer, edit, objection);
    }

    fn visit(&mut self, peer: PeerId, level: &LevelId, now: Instant) -> Result<(), String> {
        let stage = self.stage_of(level)?;
        if level == self.ledger.head().level() {
            return Ok(());
        }
        self.roster.allowance(peer).check(now)?;
        self.go_to(peer, stage, now);
        Ok(())
    }

    /// The peer pays for the snapshot that each editor will be sent.
    pub(super) fn go_to(&mut self, peer: PeerId, stage: Stage, now: Instant) {
        let way = self.ledger.head().way_to(&stage);
        self.go_by(way, peer, stage, now);
    }

    pub(super) fn go_by(&mut self, way: Change, peer: PeerId, stage: Stage, now: Instant) {
        self.ledger.visit(stage, way);
        let bytes = bytes_of(self.ledger.head().work());
        // A first visit brings a starter design.
        self.bytes_at_most = self.bytes_at_most.map(|bound| bound + bytes);
        let copies = self.roster.editors().len();
        self.roster.allowance(peer).spend(bytes.saturating_mul(copies), now);
    }

    fn inspect(&mut self, peer: PeerId, role: Role, target: Option<Target>) -> Result<(), String> {
        self.inspectors.forget(peer);
        let Some(target) = target else { return Ok(()) };
        self.inspectors.start(peer, role, target, |target| self.playback.run().inspect(target));
        let answer = self.inspectors.answer(peer);
        let crowded = || format!("{MAX_WATCHED} things are being inspected already");
        self.send(peer, answer.ok_or_else(crowded)?);
        Ok(())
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
}
