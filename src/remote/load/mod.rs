//! Bots that edit and watch as browsers do, and measure what they are given.
//!
//! They run on one thread, and leave the other cores to a server on the same machine. One clock
//! times an edit from its author to everyone else.

mod audit;
mod bot;
mod editing;
mod fetching;
mod line;
mod replica;
mod report;
mod steward;
mod venue;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Duration,
};

use bot::{Bot, Part};
use fetching::Library;
use futures_util::{Stream, StreamExt};
use line::FrontRow;
pub use report::{Delays, Group, Report};
use report::{Tallies, Window};
use steward::Steward;
pub use steward::{NewRooms, Place};
use tokio::{
    sync::Semaphore,
    task::JoinSet,
    time::{Instant, sleep, timeout},
};
use venue::Venue;

use super::{Dialer, Error, Web, link::Origin};

/// Bots that are knocking at once.
const JOINING: usize = 256;
const WARM_UP: Duration = Duration::from_secs(1);
const DESERTED: Duration = Duration::from_secs(3);
/// For a user who has interrupted what was not the measuring.
const HURRIED_TIDYING: Duration = Duration::from_secs(5);
const GLANCE: Duration = Duration::from_millis(50);
/// Spectators in a room who keep its whole state. A copy for each of a crowd would swamp the bots.
const REPLICAS: usize = 100;

pub struct Plan {
    pub place: Place,
    /// In each room.
    pub editors: usize,
    pub spectators: usize,
    pub time: Duration,
    /// Between one editor's edits.
    pub edit_gap: Option<Duration>,
    /// The mean time after which a bot leaves, and comes back as someone new.
    pub stay: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Joining,
    Measuring,
    Checking,
}

/// What all bots share.
struct Trial {
    plan: Plan,
    dialer: Dialer,
    front_row: Option<FrontRow>,
    library: Library,
    door: Semaphore,
    phase: Cell<Phase>,
    tallies: RefCell<Tallies>,
}

impl Trial {
    fn is_measuring(&self) -> bool {
        self.phase.get() == Phase::Measuring
    }

    fn complain(&self, error: impl ToString) {
        self.tallies.borrow_mut().complain(error.to_string());
    }
}

/// It must run in a `LocalSet`. An interrupt cuts the phase short; while joining, it leaves no report.
pub async fn run(
    origin: Origin,
    plan: Plan,
    mut interrupts: impl Stream<Item = ()> + Unpin,
    announce: impl Fn(Phase),
) -> Result<Option<Report>, Error> {
    let (web, dialer) = (Web::new(&origin), Dialer::new(origin));
    let steward = Steward::new(web.clone(), dialer.clone());
    let trial = Rc::new(Trial {
        front_row: FrontRow::open_for(&plan),
        plan,
        dialer,
        library: Library::new(web),
        door: Semaphore::new(JOINING),
        phase: Cell::new(Phase::Joining),
        tallies: RefCell::default(),
    });
    let enter = |phase| {
        trial.phase.set(phase);
        announce(phase);
    };
    let mut tasks = JoinSet::new();
    let gathered = unless(&mut interrupts, gather(&trial, &steward, &mut tasks, &enter)).await;
    let (mut window, mut is_in_a_hurry) = (None, gathered.is_none());
    if let Some(Ok(bots)) = &gathered {
        enter(Phase::Measuring);
        let opened = Window::open();
        unless(&mut interrupts, timeout(trial.plan.time, desertion(bots))).await;
        window = Some(opened.close());
        enter(Phase::Checking);
        is_in_a_hurry = unless(&mut interrupts, audit::check(&trial, bots)).await.is_none();
    }
    tasks.shutdown().await;
    let patience = if is_in_a_hurry { HURRIED_TIDYING } else { Duration::MAX };
    unless(&mut interrupts, timeout(patience, steward.tidy_up())).await;
    steward.leftovers().for_each(|left| trial.complain(left));
    let bots = gathered.transpose()?;
    Ok(window.zip(bots).map(|(window, bots)| trial.tallies.take().report(&window, &bots)))
}

async fn unless<T>(
    interrupts: &mut (impl Stream<Item = ()> + Unpin),
    work: impl Future<Output = T>,
) -> Option<T> {
    tokio::select! {
        done = work => Some(done),
        _ = interrupts.next() => None,
    }
}

async fn gather(
    trial: &Rc<Trial>,
    steward: &Steward,
    tasks: &mut JoinSet<()>,
    enter: impl Fn(Phase),
) -> Result<Vec<Rc<Bot>>, Error> {
    let venues = steward.open(&trial.plan).await?;
    enter(Phase::Joining);
    let bots: Vec<_> = venues.iter().flat_map(|venue| cast(trial, venue)).collect();
    for bot in &bots {
        tasks.spawn_local(bot.clone().run());
    }
    while !bots.iter().all(|bot| bot.has_knocked()) {
        sleep(GLANCE).await;
    }
    sleep(WARM_UP).await;
    Ok(bots)
}

/// Ends once no bot has had a seat for a while, as there is then nothing to measure.
async fn desertion(bots: &[Rc<Bot>]) {
    let mut last_seen = Instant::now();
    while last_seen.elapsed() < DESERTED {
        sleep(GLANCE).await;
        if bots.iter().any(|bot| bot.replica.borrow().is_some()) {
            last_seen = Instant::now();
        }
    }
}

fn cast(trial: &Rc<Trial>, venue: &Rc<Venue>) -> Vec<Rc<Bot>> {
    let Plan { editors, spectators, .. } = trial.plan;
    let every = spectators.div_ceil(REPLICAS).max(1);
    let watchers = (0..spectators).map(|it| Part::Spectator { keeps_all: it % every == 0 });
    let parts = (0..editors).map(Part::Editor).chain(watchers);
    parts.map(|part| Bot::new(trial.clone(), venue.clone(), part)).collect()
}
