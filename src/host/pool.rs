//! The threads that prove: few, at low priority, and shared fairly.
//!
//! One thread of ordinary priority owns the queues and the cache, and all others write to it. So a
//! room never waits for a lock that a prover holds.

mod cache;
mod rota;
#[cfg(test)]
pub(super) mod tests;

use std::{
    future,
    num::NonZero,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use rota::{Order, Rota};
use tokio::sync::watch;
use tracing::{Dispatch, dispatcher::with_default, error, subscriber::NoSubscriber};

use super::Metrics;
use crate::{
    machine,
    murphy::{Budget, Progress},
    protocol::Proving,
    room::{Finding, ProofJob, ProofKey},
};

/// For each proof. The command line's is far larger.
const BUDGET: Budget =
    Budget { states: 2_000_000, memory: 256 << 20, time: Duration::from_secs(20), threads: 1 };
/// How long a proof may keep others waiting before it counts as a long one.
const TURN: Duration = Duration::from_secs(1);
/// How often turns are looked at, and progress told.
const BEAT: Duration = Duration::from_millis(250);
/// Rules run on it, so a prover gets the stack of a main thread.
const STACK: usize = 8 << 20;

type Work = Arc<dyn Fn(&ProofJob, &Progress) -> Finding + Send + Sync>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    Room,
    /// Gives way whenever a room is waiting.
    Background,
}

#[derive(Clone)]
pub enum News {
    Proving(Proving),
    Proved(Arc<Finding>),
}

enum Mail {
    Order(Order),
    TicketDropped,
    /// With no finding, the prover panicked.
    Done(u64, Option<Box<Finding>>),
    Stop,
}

pub struct Pool {
    mail: mpsc::Sender<Mail>,
    clerk: Option<JoinHandle<()>>,
}

/// Dropping it cancels its proof.
pub struct Ticket {
    pub key: ProofKey,
    news: watch::Receiver<News>,
    /// After `news`, which must be closed by the time that the clerk looks.
    _notice: Notice,
}

struct Notice(mpsc::Sender<Mail>);

impl Drop for Notice {
    fn drop(&mut self) {
        let _ = self.0.send(Mail::TicketDropped);
    }
}

impl Ticket {
    /// Waits for ever if there is no ticket, or no more news. It is safe to cancel.
    pub async fn news_of(slot: &mut Option<Self>) -> (ProofKey, News) {
        if let Some(ticket) = slot
            && ticket.news.changed().await.is_ok()
        {
            return (ticket.key, ticket.news.borrow_and_update().clone());
        }
        future::pending().await
    }
}

impl Pool {
    pub fn new(metrics: Arc<Metrics>) -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let rota = Rota::new((cores / 2).clamp(2, 8), TURN, metrics);
        // A rule's `print` would tell of every path there is, and again after every edit.
        let silence = Dispatch::new(NoSubscriber::new());
        let work = move |job: &ProofJob, progress: &Progress| {
            with_default(&silence, || job.run(&BUDGET, progress))
        };
        Self::with(rota, Arc::new(work))
    }

    fn with(rota: Rota, work: Work) -> Self {
        let (mail, inbox) = mpsc::channel();
        let sender = mail.clone();
        let clerk = thread::Builder::new().name("proof-pool".into());
        let clerk = clerk.spawn(move || keep(rota, &inbox, &sender, &work));
        Self { mail, clerk: clerk.inspect_err(|it| error!("nothing can be proved: {it}")).ok() }
    }

    /// Whoever holds one ticket at a time keeps the queues bounded, and gets an equal share.
    pub fn order(&self, job: ProofJob, priority: Priority) -> Ticket {
        let (key, (sender, news)) = (job.key, watch::channel(News::Proving(Proving::default())));
        let _ = self.mail.send(Mail::Order(Order { job: Arc::new(job), priority, news: sender }));
        Ticket { key, news, _notice: Notice(self.mail.clone()) }
    }
}

/// It cancels every proof, and waits for them to end.
impl Drop for Pool {
    fn drop(&mut self) {
        let _ = self.mail.send(Mail::Stop);
        let _ = self.clerk.take().map(JoinHandle::join);
    }
}

fn keep(mut rota: Rota, inbox: &mpsc::Receiver<Mail>, mail: &mpsc::Sender<Mail>, work: &Work) {
    let mut is_stopping = false;
    while !(is_stopping && rota.is_idle()) {
        let next = if rota.is_idle() { inbox.recv().ok() } else { inbox.recv_timeout(BEAT).ok() };
        match next {
            Some(Mail::Order(order)) => rota.add(order),
            Some(Mail::Done(id, finding)) => rota.finish(id, finding.map(|it| *it)),
            Some(Mail::Stop) => is_stopping = true,
            Some(Mail::TicketDropped) | None => {}
        }
        if is_stopping {
            rota.abandon();
            continue;
        }
        for (id, job, progress) in rota.plan(Instant::now()) {
            let (reply, work) = (mail.clone(), work.clone());
            // A thread to a proof, so that a panic leaves no half-used VM to the next.
            let prover = thread::Builder::new().name("prover".into()).stack_size(STACK);
            let started = prover.spawn(move || {
                machine::give_way();
                let finding = catch_unwind(AssertUnwindSafe(|| Box::new(work(&job, &progress))));
                let _ = reply.send(Mail::Done(id, finding.ok()));
            });
            if let Err(cause) = started {
                error!("a prover can't be started: {cause}");
                let _ = mail.send(Mail::Done(id, None));
            }
        }
    }
}
