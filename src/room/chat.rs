//! Editors talk and everyone reads. The last lines are kept while the room is open, and never stored.

use std::{
    collections::{BTreeMap, VecDeque},
    time::{Duration, Instant},
};

use super::Room;
use crate::{
    identity::{Role, Secret},
    model::is_unruly,
    pace::Pace,
    protocol::{ChatLine, MAX_CHAT_LENGTH, PeerId, ServerMessage},
};

const MAX_BACKLOG_LINES: usize = 50;
const MAX_BACKLOG_BYTES: usize = 32 << 10;
const EACH_EDITOR: Rate = Rate { gap: Duration::from_secs(1), burst: 8 };
/// Every line is a write to every spectator, however many editors there are.
const WHOLE_ROOM: Rate = Rate { gap: Duration::from_millis(250), burst: 24 };
const VEIL: &str = "[hidden]";

struct Rate {
    gap: Duration,
    burst: u32,
}

impl Rate {
    /// Gives the pace after one more line, if that is allowed.
    fn allow(&self, mut pace: Pace, now: Instant) -> Option<Pace> {
        pace.spend(self.gap, now);
        (pace.debt(now) <= self.gap * self.burst).then_some(pace)
    }
}

struct Said {
    line: ChatLine,
    /// What spectators get in place of the text.
    veiled: Option<String>,
}

impl Said {
    fn as_shown_to(&self, role: Role) -> ChatLine {
        match self.veiled.as_ref().filter(|_| !role.may_edit()) {
            Some(text) => ChatLine { text: text.clone(), ..self.line.clone() },
            None => self.line.clone(),
        }
    }
}

#[derive(Default)]
pub struct Chat {
    backlog: VecDeque<Said>,
    last_id: u32,
    pace: Pace,
    editors_paces: BTreeMap<PeerId, Pace>,
}

impl Chat {
    pub fn forget(&mut self, peer: PeerId) {
        self.editors_paces.remove(&peer);
    }

    pub fn backlog(&self, role: Role) -> Option<ServerMessage> {
        let lines: Vec<_> = self.backlog.iter().map(|said| said.as_shown_to(role)).collect();
        (!lines.is_empty()).then_some(ServerMessage::Chat { lines, backlog: true })
    }

    fn take_turn(&mut self, peer: PeerId, now: Instant) -> Result<(), &'static str> {
        let own =
            EACH_EDITOR.allow(self.editors_paces.get(&peer).copied().unwrap_or_default(), now);
        let own = own.ok_or("you are writing too fast; wait a moment")?;
        let all = WHOLE_ROOM.allow(self.pace, now);
        self.pace = all.ok_or("too many are writing at once; wait a moment")?;
        self.editors_paces.insert(peer, own);
        Ok(())
    }

    fn keep(&mut self, said: Said) {
        self.backlog.push_back(said);
        while self.backlog.len() > MAX_BACKLOG_LINES
            || self.backlog.iter().map(|it| it.line.text.len()).sum::<usize>() > MAX_BACKLOG_BYTES
        {
            self.backlog.pop_front();
        }
    }
}

/// A text that is too long is refused whole, since half a share code is no use to anyone.
fn tidy(text: &str) -> Result<String, String> {
    if text.chars().nth(MAX_CHAT_LENGTH).is_some() {
        return Err(format!("a message has at most {MAX_CHAT_LENGTH} characters"));
    }
    let stays = |letter: &char| matches!(letter, '\n' | '\t') || !is_unruly(*letter);
    let kept: String = text.chars().filter(stays).collect();
    Some(kept.trim().to_owned()).filter(|it| !it.is_empty()).ok_or("the message is empty".into())
}

/// Without this room's `token` in any shape, or that of a link which edits any other room.
fn veil(text: &str, token: &Secret) -> String {
    const DOOR: &str = "play#";
    let ends_a_link = |letter: char| !letter.is_ascii_alphanumeric() && !"._-".contains(letter);
    let text = token.blot_out(text, VEIL);
    let mut pieces = text.split(DOOR);
    let mut veiled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (address, rest) = piece.split_at(piece.find(ends_a_link).unwrap_or(piece.len()));
        match address.split_once('.').filter(|(_, token)| !token.is_empty()) {
            Some((room, _)) => veiled.extend([DOOR, room, ".", VEIL, rest]),
            None => veiled.extend([DOOR, piece]),
        }
    }
    veiled
}

impl Room {
    pub(super) fn say(&mut self, peer: PeerId, text: &str, now: Instant) {
        if let Err(reason) = self.try_to_say(peer, text, now) {
            self.send(peer, ServerMessage::Unsaid { reason });
        }
    }

    fn try_to_say(&mut self, from: PeerId, text: &str, now: Instant) -> Result<(), String> {
        let text = tidy(text)?;
        let person = self.roster.person(from).ok_or("only an editor can write")?;
        let (name, hue) = (person.name.clone(), person.hue);
        self.chat.take_turn(from, now)?;
        let veiled = Some(veil(&text, &self.document().access.edit)).filter(|it| *it != text);
        self.chat.last_id = self.chat.last_id.wrapping_add(1);
        let (id, time) = (self.chat.last_id, self.wall_time);
        let line = ChatLine { id, time, from, name, hue, text, veiled: veiled.is_some() };
        let said = Said { line, veiled };
        let news =
            |role| ServerMessage::Chat { lines: vec![said.as_shown_to(role)], backlog: false };
        if said.veiled.is_some() {
            self.send_to(self.roster.editors(), news(Role::Editor));
            self.send_to(self.roster.spectators(), news(Role::Spectator));
        } else {
            self.broadcast(news(Role::Spectator));
        }
        self.chat.keep(said);
        Ok(())
    }

    /// The presence and the chat that a newcomer has missed.
    pub(super) fn company(&self, role: Role) -> impl Iterator<Item = ServerMessage> + use<> {
        self.presences.all().into_iter().chain(self.chat.backlog(role))
    }
}
