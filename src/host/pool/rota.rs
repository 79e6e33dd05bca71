//! Whose turn it is. It starts no threads, and is told the time.
//!
//! Nearly every proof is over in a moment, and a few take their whole budget. So the long ones get
//! half of the threads, in the order that they came, and can't keep the short ones waiting. A proof
//! can't be paused: one that has to give way starts again later.

use std::{
    collections::VecDeque,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::{Duration, Instant},
};

use tokio::sync::watch;

use super::{BEAT, Metrics, News, Priority, cache::Cache};
use crate::{
    murphy::{Progress, Stop},
    protocol::Proving,
    room::{Finding, ProofJob},
};

pub struct Order {
    pub job: Arc<ProofJob>,
    pub priority: Priority,
    pub news: watch::Sender<News>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lane {
    Short,
    Long,
    Background,
}

struct Running {
    id: u64,
    order: Order,
    lane: Lane,
    progress: Arc<Progress>,
    began: Instant,
    told: Instant,
}

impl Running {
    fn cancel(&self) {
        self.progress.cancelled.store(true, Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.progress.cancelled.load(Relaxed)
    }
}

pub struct Rota {
    threads: usize,
    turn: Duration,
    /// By lane.
    waiting: [VecDeque<Order>; 3],
    running: Vec<Running>,
    last_id: u64,
    cache: Cache,
    metrics: Arc<Metrics>,
}

impl Rota {
    /// It needs two `threads` or more.
    pub fn new(threads: usize, turn: Duration, metrics: Arc<Metrics>) -> Self {
        let (waiting, running, cache) = Default::default();
        Self { threads, turn, waiting, running, last_id: 0, cache, metrics }
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    pub fn add(&mut self, order: Order) {
        let lane = if order.priority == Priority::Room { Lane::Short } else { Lane::Background };
        if !self.answer_from_cache(&order) {
            self.waiting[lane as usize].push_back(order);
        }
    }

    fn answer_from_cache(&mut self, order: &Order) -> bool {
        let Some(finding) = self.cache.get(order.job.key) else { return false };
        self.metrics.cached_proofs.inc();
        order.news.send_replace(News::Proved(finding));
        true
    }

    pub fn finish(&mut self, id: u64, finding: Option<Finding>) {
        let Some(index) = self.running.iter().position(|it| it.id == id) else { return };
        let done = self.running.remove(index);
        if done.is_cancelled() {
            let lane = if done.lane == Lane::Background { done.lane } else { Lane::Long };
            return self.waiting[lane as usize].push_back(done.order);
        }
        // With more luck, or a less busy machine, these could go better next time.
        let lasts = finding.as_ref().is_some_and(|it| it.report.stopped != Some(Stop::Time));
        let finding = Arc::new(finding.unwrap_or_else(|| {
            let mut nothing = Finding::default();
            nothing.report.summary = "Not proved, because the prover stopped on an error.".into();
            nothing
        }));
        if lasts {
            self.cache.put(done.order.job.key, finding.clone());
        }
        self.metrics.proofs.inc();
        done.order.news.send_replace(News::Proved(finding));
    }

    pub fn abandon(&mut self) {
        self.waiting.iter_mut().for_each(VecDeque::clear);
        self.running.iter().for_each(Running::cancel);
    }

    /// Cancels what is unwanted or in the way, and gives the proofs to start.
    pub fn plan(&mut self, now: Instant) -> Vec<(u64, Arc<ProofJob>, Arc<Progress>)> {
        self.waiting.iter_mut().for_each(|lane| lane.retain(|order| !order.news.is_closed()));
        self.running.iter().filter(|it| it.order.news.is_closed()).for_each(Running::cancel);
        let mut started = Vec::new();
        while self.running.len() < self.threads
            && let Some((lane, order)) = self.next()
        {
            if !self.answer_from_cache(&order) {
                self.last_id += 1;
                let (id, progress) = (self.last_id, Arc::<Progress>::default());
                started.push((id, order.job.clone(), progress.clone()));
                self.running.push(Running { id, order, lane, progress, began: now, told: now });
            }
        }
        self.end_turns(now);
        self.tell_progress(now);
        let waiting: usize = self.waiting.iter().map(VecDeque::len).sum();
        self.metrics.waiting_proofs.set(waiting as i64);
        self.metrics.running_proofs.set(self.running.len() as i64);
        started
    }

    fn is_waiting(&self, lane: Lane) -> bool {
        !self.waiting[lane as usize].is_empty()
    }

    fn has_room_for_a_long_one(&self) -> bool {
        self.running.iter().filter(|it| it.lane != Lane::Short).count() < self.threads / 2
    }

    fn next(&mut self) -> Option<(Lane, Order)> {
        let mut lanes = [Lane::Long, Lane::Short, Lane::Background].into_iter();
        let is_open = |lane| lane == Lane::Short || self.has_room_for_a_long_one();
        let lane = lanes.find(|&lane| self.is_waiting(lane) && is_open(lane))?;
        Some((lane, self.waiting[lane as usize].pop_front()?))
    }

    fn end_turns(&mut self, now: Instant) {
        let [short_waits, long_waits] = [Lane::Short, Lane::Long].map(|it| self.is_waiting(it));
        for index in 0..self.running.len() {
            let has_room = self.has_room_for_a_long_one();
            let it = &mut self.running[index];
            match it.lane {
                Lane::Background if short_waits || long_waits => it.cancel(),
                Lane::Short if now < it.began + self.turn => {}
                Lane::Short if has_room && !long_waits => it.lane = Lane::Long,
                Lane::Short if has_room || short_waits => it.cancel(),
                _ => {}
            }
        }
    }

    fn tell_progress(&mut self, now: Instant) {
        for it in self.running.iter_mut().filter(|it| now >= it.told + BEAT && !it.is_cancelled()) {
            let Progress { found, explored, solving, .. } = &*it.progress;
            let [found, explored] = [found, explored].map(|count| count.load(Relaxed) as u32);
            let progress = Proving { found, explored, solving: solving.load(Relaxed) };
            it.order.news.send_replace(News::Proving(progress));
            it.told = now;
        }
    }
}
