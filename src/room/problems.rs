//! What a room's people are told is wrong with the world.

use super::Room;
use crate::{format::Diagnostic, protocol::ServerMessage};

impl Room {
    pub(super) fn review_problems(&mut self) {
        let mut problems = [&self.edition.problems[..], &self.broken_solutions].concat();
        let level = self.document().level();
        if self.edition.world.level(level).is_none() {
            let message = "this level is gone; the room plays on its last copy until it returns";
            let first_warning =
                problems.iter().rposition(Diagnostic::is_error).map_or(0, |it| it + 1);
            let notice = Diagnostic::warning(format!("world/levels/{level}.toml"), message);
            problems.insert(first_warning, notice);
        }
        if problems != self.problems {
            self.problems = problems.clone();
            self.broadcast(ServerMessage::Problems { problems });
        }
    }
}
