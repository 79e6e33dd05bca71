//! Checks that what each bot has added up is what the server would tell a newcomer.
//!
//! A witness joins each room, and notes every state from its snapshot on. A bot is confirmed once
//! it is in one of those, so the run need not pause.

use std::{rc::Rc, time::Duration};

use tokio::{
    task::JoinSet,
    time::{Instant, sleep},
};

use super::{
    GLANCE, Trial,
    bot::{Bot, Part},
    replica::Replica,
};

/// For the last edits and fetches to come back.
const SETTLING: Duration = Duration::from_secs(10);
/// For a bot that lags to catch up with its witness.
const PATIENCE: Duration = Duration::from_secs(5);
/// For the witness to catch up with a bot, in a crowd that is served in turns.
const LONGEST_LOOK: Duration = Duration::from_secs(2);

pub async fn check(trial: &Rc<Trial>, bots: &[Rc<Bot>]) {
    let limit = Instant::now() + SETTLING;
    while bots.iter().any(|bot| bot.is_waiting()) && Instant::now() < limit {
        sleep(GLANCE).await;
    }
    let mut tasks = JoinSet::new();
    let mut witnesses = Vec::new();
    let mut doubted = Vec::new();
    for room in bots.chunk_by(|a, b| Rc::ptr_eq(&a.venue, &b.venue)) {
        let witness = Bot::new(trial.clone(), room[0].venue.clone(), Part::Witness(<_>::default()));
        tasks.spawn_local(witness.clone().run());
        doubted.extend(room.iter().map(|bot| (bot, witness.clone())));
        witnesses.push(witness);
    }
    while !witnesses.iter().all(|witness| witness.has_knocked()) {
        sleep(GLANCE).await;
    }
    doubted.retain(|(bot, witness)| [*bot, witness].iter().all(|it| it.replica.borrow().is_some()));

    let (limit, mut look) = (Instant::now() + PATIENCE, GLANCE);
    while !doubted.is_empty() && Instant::now() < limit {
        let digest = |bot: &Bot| bot.replica.borrow().as_ref().map(Replica::digest);
        let digests: Vec<_> = doubted.iter().map(|(bot, _)| digest(bot)).collect();
        sleep(look).await;
        look = LONGEST_LOOK.min(2 * look);
        for ((bot, witness), digest) in doubted.iter().zip(digests) {
            if let (Part::Witness(seen), Some(digest)) = (&witness.part, digest) {
                bot.verdict.set(seen.borrow().contains(&digest).then_some(true));
            }
        }
        doubted.retain(|(bot, _)| bot.verdict.get().is_none());
    }
    for (bot, _) in doubted {
        bot.verdict.set(Some(false));
        trial.complain("a bot's state was not what the server told a newcomer");
    }
    tasks.shutdown().await;
}
