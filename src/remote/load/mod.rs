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
    pin::pin,
    rc::Rc,
    time::Duration,
};

use bot::{Bot, Part};
use fetching::Library;
use line::FrontRow;
pub use report::{Delays, Group, Report};
use report::{Tallies, Window};
use steward::Steward;
pub use steward::{NewRooms, Place};
use tokio::{
    sync::Semaphore,
    task::JoinSet,
    time::{Instant, sleep},
};
use venue::Venue;

use super::{Dialer, Error, Web, link::Origin};

/// Bots that are knocking at once.
const JOINING: usize = 256;
const WARM_UP: Duration = Duration::from_secs(1);
/// How long the last edits and fetches have to come back.
const SETTLING: Duration = Duration::from_secs(10);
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

/// It must run in a `LocalSet`. `stop` cuts the measuring short; before that, there is no report.
pub async fn run(
    origin: Origin,
    plan: Plan,
    stop: impl Future<Output = ()>,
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
    enter(Phase::Joining);
    let measured = measure(&trial, &steward, stop, enter).await;
    for error in steward.tidy_up().await {
        trial.complain(format!("while tidying up, {error}"));
    }
    Ok(measured?.map(|(window, bots)| trial.tallies.take().report(&window, &bots)))
}

async fn measure(
    trial: &Rc<Trial>,
    steward: &Steward,
    stop: impl Future<Output = ()>,
    enter: impl Fn(Phase),
) -> Result<Option<(Window, Vec<Rc<Bot>>)>, Error> {
    let (mut stop, mut tasks) = (pin!(stop), JoinSet::new());
    let gathering = async {
        let venues = steward.open(&trial.plan).await?;
        let bots: Vec<_> = venues.iter().flat_map(|venue| cast(trial, venue)).collect();
        for bot in &bots {
            tasks.spawn_local(bot.clone().run());
        }
        while !bots.iter().all(|bot| bot.has_knocked()) {
            sleep(GLANCE).await;
        }
        sleep(WARM_UP).await;
        Ok::<_, Error>(bots)
    };
    let bots = tokio::select! {
        bots = gathering => bots?,
        () = &mut stop => return Ok(None),
    };

    enter(Phase::Measuring);
    let opened = Window::open();
    let _ = tokio::time::timeout(trial.plan.time, stop).await;
    let window = opened.close();

    enter(Phase::Checking);
    let limit = Instant::now() + SETTLING;
    while bots.iter().any(|bot| bot.is_waiting()) && Instant::now() < limit {
        sleep(GLANCE).await;
    }
    audit::check(trial, &bots).await;
    tasks.shutdown().await;
    Ok(Some((window, bots)))
}

fn cast(trial: &Rc<Trial>, venue: &Rc<Venue>) -> Vec<Rc<Bot>> {
    let Plan { editors, spectators, .. } = trial.plan;
    let every = spectators.div_ceil(REPLICAS).max(1);
    let watchers = (0..spectators).map(|it| Part::Spectator { keeps_all: it % every == 0 });
    let parts = (0..editors).map(Part::Editor).chain(watchers);
    parts.map(|part| Bot::new(trial.clone(), venue.clone(), part)).collect()
}
