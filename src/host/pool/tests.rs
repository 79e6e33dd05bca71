//! The rota on a clock that jumps, and the pool on real threads.

use std::{collections::BTreeMap, sync::atomic::Ordering::Relaxed};

use super::{cache::*, *};
use crate::{
    model::Overlay,
    murphy::{Stop, Verdict},
    world::{Stage, World},
};

/// A design of one rune with this name.
fn job(name: &str) -> ProofJob {
    let world = World::base();
    let design = world.read_design(&format!("{name} = {{ kind = 'spark' }}"));
    let stage = Stage::new(world, &"first-light".parse().unwrap()).unwrap();
    let overlay = Overlay::default();
    ProofJob { key: ProofKey::of_stage(&stage).with(&design, &overlay), stage, design, overlay }
}

fn name(job: &ProofJob) -> String {
    job.design.runes.keys().next().unwrap().to_string()
}

fn rota() -> Rota {
    Rota::new(2, TURN, Arc::new(Metrics::new()))
}

/// Provers that end when told to, or as soon as they are cancelled.
struct Rig {
    rota: Rota,
    now: Instant,
    running: BTreeMap<String, (u64, Arc<Progress>)>,
    tickets: BTreeMap<String, watch::Receiver<News>>,
}

impl Rig {
    fn new() -> Self {
        let (running, tickets) = Default::default();
        Self { rota: rota(), now: Instant::now(), running, tickets }
    }

    /// Gives who is running once all has settled.
    fn wait(&mut self, time: Duration) -> String {
        self.now += time;
        for _ in 0..3 {
            let started = self.rota.plan(self.now).into_iter();
            self.running.extend(started.map(|(id, job, progress)| (name(&job), (id, progress))));
            for (_, (id, _)) in self.running.extract_if(.., |_, it| it.1.cancelled.load(Relaxed)) {
                self.rota.finish(id, Some(Finding::default()));
            }
        }
        self.running.keys().cloned().collect::<Vec<_>>().join(" ")
    }

    fn order(&mut self, name: &str, priority: Priority) -> String {
        let (news, ticket) = watch::channel(News::Proving(Proving::default()));
        self.tickets.insert(name.into(), ticket);
        self.rota.add(Order { job: Arc::new(job(name)), priority, news });
        self.wait(Duration::ZERO)
    }

    fn finish(&mut self, name: &str, finding: Finding) -> String {
        self.rota.finish(self.running.remove(name).unwrap().0, Some(finding));
        self.wait(Duration::ZERO)
    }

    fn is_proved(&self, name: &str) -> bool {
        matches!(*self.tickets[name].borrow(), News::Proved(_))
    }
}

#[test]
fn long_proofs_take_turns_and_keep_no_short_one_waiting() {
    let mut rig = Rig::new();
    let running = ["a", "b", "c", "quick"].map(|name| rig.order(name, Priority::Room));
    assert_eq!(running, ["a", "a b", "a b", "a b"]);
    assert_eq!([rig.wait(TURN), rig.wait(TURN)], ["a c", "a quick"]);
    assert_eq!(rig.finish("quick", Finding::default()), "a");
    assert!(rig.is_proved("quick") && !rig.is_proved("b"));
    assert_eq!(rig.order("d", Priority::Room), "a d");
    assert_eq!(rig.order("e", Priority::Room), "a d");
    assert_eq!(rig.finish("a", Finding::default()), "b d");
    assert_eq!(rig.wait(TURN), "b e");
    assert_eq!(rig.finish("b", Finding::default()), "c e");
}

#[test]
fn the_metrics_follow_the_queue() {
    let metrics = Arc::new(Metrics::new());
    let mut rig = Rig { rota: Rota::new(2, TURN, metrics.clone()), ..Rig::new() };
    let queue = || (metrics.running_proofs.get(), metrics.waiting_proofs.get());
    ["a", "b", "c"].into_iter().for_each(|name| drop(rig.order(name, Priority::Room)));
    assert_eq!(queue(), (2, 1));
    ["a", "b"].into_iter().for_each(|name| drop(rig.finish(name, Finding::default())));
    assert_eq!(queue(), (1, 0));
}

#[test]
fn the_background_gives_way_to_rooms_and_comes_back() {
    let mut rig = Rig::new();
    rig.order("x", Priority::Background);
    assert_eq!(rig.order("y", Priority::Background), "x");
    assert_eq!(["a", "b"].map(|name| rig.order(name, Priority::Room)), ["a x", "a b"]);
    assert_eq!(rig.finish("a", Finding::default()), "b y");
    assert_eq!(rig.finish("y", Finding::default()), "b x");
}

#[test]
fn a_dropped_order_is_stopped_or_never_started_and_leaves_nothing_in_the_cache() {
    let mut rig = Rig::new();
    for name in ["a", "b", "c", "d"] {
        rig.order(name, Priority::Room);
    }
    rig.tickets.retain(|name, _| name == "b" || name == "d");
    assert_eq!(rig.wait(Duration::ZERO), "b d");
    rig.finish("b", Finding::default());
    assert_eq!(rig.order("a", Priority::Room), "a d");
}

#[test]
fn a_finding_is_used_again_unless_time_cut_it_short() {
    let mut rig = Rig::new();
    for (name, stopped, again) in [("a", Stop::States, ""), ("b", Stop::Time, "b")] {
        rig.order(name, Priority::Room);
        let mut finding = Finding::default();
        finding.report.stopped = Some(stopped);
        rig.finish(name, finding);
        assert_eq!(rig.order(name, Priority::Room), again);
        assert_eq!(rig.is_proved(name), again.is_empty());
    }
}

#[test]
fn the_cache_forgets_what_was_used_longest_ago() {
    let keys: Vec<_> = (0..=MAX_ENTRIES).map(|it| job(&format!("r{it}")).key).collect();
    for (size, fitting) in [(0, MAX_ENTRIES), (MAX_BYTES / 3, 3)] {
        let (mut cache, mut finding) = (Cache::default(), Finding::default());
        finding.size = size;
        let finding = Arc::new(finding);
        for key in &keys[..=fitting] {
            cache.put(*key, finding.clone());
            cache.get(keys[0]);
        }
        assert_eq!([0, 1, 2].map(|it| cache.get(keys[it]).is_some()), [true, false, true]);
    }
}

async fn finding(ticket: Ticket) -> Arc<Finding> {
    let mut slot = Some(ticket);
    loop {
        if let (_, News::Proved(finding)) = Ticket::news_of(&mut slot).await {
            return finding;
        }
    }
}

/// `endless` runs until it is cancelled, `broken` panics, and any other is really proved.
pub fn odd_pool() -> Pool {
    let work = |job: &ProofJob, progress: &Progress| {
        let has = |name| job.design.runes.contains_key(name);
        assert!(!has("broken"), "as it was told to");
        while has("endless") && !progress.cancelled.load(Relaxed) {
            progress.found.fetch_add(1, Relaxed);
        }
        job.run(&BUDGET, progress)
    };
    Pool::with(rota(), Arc::new(work))
}

#[tokio::test]
async fn the_pool_outlives_panics_and_cancels_what_is_dropped() {
    let pool = odd_pool();
    for _ in 0..3 {
        let report = &finding(pool.order(job("broken"), Priority::Room)).await.report;
        assert!(report.verdict == Verdict::Unknown && report.summary.contains("an error"));
        let mut endless = Some(pool.order(job("endless"), Priority::Room));
        let (_, news) = Ticket::news_of(&mut endless).await;
        assert!(matches!(news, News::Proving(_)));
    }
    let found = finding(pool.order(job("sound"), Priority::Room)).await;
    assert_eq!(found.report.verdict, Verdict::Hopeless);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn only_the_prover_is_nice() {
    fn niceness() -> usize {
        // SAFETY: it takes numbers, and touches no memory.
        (unsafe { libc::getpriority(libc::PRIO_PROCESS, 0) } + 20) as usize
    }
    let own = niceness();
    let work = |_: &ProofJob, _: &Progress| {
        let mut finding = Finding::default();
        finding.size = niceness();
        finding
    };
    let pool = Pool::with(rota(), Arc::new(work));
    let provers = finding(pool.order(job("a"), Priority::Room)).await.size;
    assert_eq!((provers, niceness()), ((own + 10).min(39), own));
}
