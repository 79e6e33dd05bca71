//! Who inspects what.

use super::{Effect, run::Run, watches::Watches};
use crate::protocol::{Inspection, PeerId, ServerMessage, Step, Target};

pub type Inspectors = Watches<Target, Inspection>;

impl Inspectors {
    pub fn answer(&self, peer: PeerId) -> Option<ServerMessage> {
        self.told(peer).map(|told| ServerMessage::Inspection(told.into()))
    }

    /// What to send after the run has taken `steps`.
    pub fn news_of(&mut self, run: &Run, steps: &[Step]) -> Vec<Effect> {
        let news = self.news(|target| {
            let mut now = run.inspect(target);
            // The number of an actor that has left is given to another.
            let has_left = matches!(target, Target::Actor { id }
                if steps.iter().any(|step| step.reset || step.gone.contains(id)));
            if has_left {
                (now.actor, now.cell) = (None, None);
            }
            (now, !has_left)
        });
        let send = |(peers, now)| Effect::Send(peers, ServerMessage::Inspection(Box::new(now)));
        news.into_iter().map(send).collect()
    }
}
