//! The watcher's thread. An event is only a hint to look: what is reported is what was found.

#[cfg(test)]
mod tests;

use std::{
    io, mem,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use super::{
    Error, Scan, Scanner,
    events::{AddWatch, Inbox, Message, Watches},
    pending::{LONGEST_WAIT, Pending},
    scan::Look,
    sweep::Sweep,
};

const QUEUED_EVENTS: usize = 4096;
/// How long a change that no event explained must stand before it is believed.
const UNEXPLAINED: Duration = Duration::from_millis(100);
/// The same for a file that became empty, which is what the first half of a save looks like.
const EMPTIED: Duration = Duration::from_millis(500);
/// Sweeps of a huge or slow folder are spaced out, to take no more than this part of the time.
const SWEEP_SHARE: u32 = 10;

/// How a [`Watcher`] learns of changes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WatchOptions {
    /// Whether to ask the system for file events. On by default.
    pub events: bool,
    /// How often to `stat` every file, for the changes that send no event. A second by default,
    /// and at most a day.
    pub sweep: Duration,
    add_watch: AddWatch,
}

impl Default for WatchOptions {
    fn default() -> Self {
        Self { events: true, sweep: Duration::from_secs(1), add_watch: notify::Watcher::watch }
    }
}

/// Scans a folder at each save, on a thread of its own. Dropping it stops that thread, and waits
/// for a callback that is running.
///
/// ```
/// use runeloom::content::{Scanner, Watcher};
///
/// # let dir = tempfile::tempdir()?;
/// # let dir = dir.path();
/// let mut scanner = Scanner::new(dir);
/// let first = scanner.scan()?;
///
/// let (sender, scans) = std::sync::mpsc::channel();
/// let _watcher = Watcher::spawn(scanner, move |scan| drop(sender.send(scan)))?;
/// std::fs::write(dir.join("fox.svg"), "<svg/>")?;
///
/// let next = scans.recv().unwrap()?;
/// assert_eq!(first.snapshot.diff(&next.snapshot)[0].path, "fox.svg");
/// # Ok::<(), runeloom::content::Error>(())
/// ```
#[must_use = "dropping a watcher stops it"]
pub struct Watcher {
    inbox: Inbox,
    is_stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Watcher {
    /// Calls `on_change` whenever a scan differs from the one before: in its snapshot, in its
    /// warnings, or in how it failed. So the same root comes again once an error is mended.
    ///
    /// The first comparison is with the last result of [`Scanner::scan`], so no save since then is
    /// missed. If there was none, the first call brings the folder as it is.
    ///
    /// `on_change` may take its time. Saves made meanwhile arrive together in the next call.
    pub fn spawn(
        scanner: Scanner,
        on_change: impl FnMut(Result<Scan, Error>) + Send + 'static,
    ) -> io::Result<Self> {
        Self::spawn_with(scanner, WatchOptions::default(), on_change)
    }

    /// Like [`Watcher::spawn`], with options.
    pub fn spawn_with(
        mut scanner: Scanner,
        options: WatchOptions,
        on_change: impl FnMut(Result<Scan, Error>) + Send + 'static,
    ) -> io::Result<Self> {
        let (sender, messages) = mpsc::sync_channel(QUEUED_EVENTS);
        let inbox = Inbox { sender, has_lost_events: Arc::default() };
        let is_stopped = Arc::<AtomicBool>::default();
        let (dir, scope) = (scanner.dir.clone(), scanner.scope.clone());
        let watches = || Watches::new(dir, scope, inbox.clone(), options.add_watch);
        let mut watches = options.events.then(watches);
        watches.iter_mut().for_each(Watches::renew);
        let worker = Worker {
            reported: scanner.last.take().map(Ok),
            scanner,
            watches,
            messages,
            inbox: inbox.clone(),
            is_stopped: is_stopped.clone(),
            pending: Pending::default(),
            doubt: None,
            sweep: Sweep::new(),
            sweep_every: options.sweep.min(Duration::from_secs(24 * 60 * 60)),
            next_sweep: Instant::now(),
        };
        // The callback may compile scripts, so it gets the stack of a main thread.
        let thread = thread::Builder::new().name("watcher".into()).stack_size(8 << 20);
        Ok(Self { inbox, is_stopped, thread: Some(thread.spawn(|| worker.run(on_change))?) })
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        let _ = self.inbox.sender.try_send(Message::Wake);
        // The callback itself may be dropping us.
        if let Some(thread) = self.thread.take_if(|it| it.thread().id() != thread::current().id()) {
            let _ = thread.join();
        }
    }
}

/// A look's result, in a form that can be compared.
type Finding = Result<Scan, String>;

/// A finding that may be half a save, and is held back until it has stood for a while.
struct Doubt {
    finding: Finding,
    until: Instant,
    /// When to report whatever is found, should the findings never settle.
    at_the_latest: Instant,
}

struct Worker {
    scanner: Scanner,
    watches: Option<Watches>,
    messages: Receiver<Message>,
    inbox: Inbox,
    is_stopped: Arc<AtomicBool>,
    pending: Pending,
    reported: Option<Finding>,
    doubt: Option<Doubt>,
    /// It runs from `next_sweep` on, whenever there is nothing else to do.
    sweep: Sweep,
    sweep_every: Duration,
    next_sweep: Instant,
}

impl Worker {
    fn run(mut self, mut on_change: impl FnMut(Result<Scan, Error>)) {
        loop {
            self.read_messages(None);
            if self.is_stopped.load(Ordering::SeqCst) {
                return;
            }
            let now = Instant::now();
            let step = (!self.sweep.is_done()).then_some(self.next_sweep);
            let look = self.pending.due().or(self.sweep.is_done().then_some(now));
            let wait = look.into_iter().chain(step).min().map(|due| due.duration_since(now));
            if look.is_some_and(|due| due <= now) {
                self.look().into_iter().for_each(&mut on_change);
            } else if let Some(wait) = wait.filter(|wait| !wait.is_zero()) {
                let first = self.messages.recv_timeout(wait).ok();
                self.read_messages(first);
            } else {
                self.sweep.step(&self.scanner);
            }
        }
    }

    fn read_messages(&mut self, first: Option<Message>) {
        for message in first.into_iter().chain(self.messages.try_iter().take(QUEUED_EVENTS)) {
            if let Message::Hint(path, sign, at) = message {
                let is_known = self.scanner.mirror.knows(&path);
                self.pending.note(path, sign, is_known, at);
            }
        }
        if self.inbox.has_lost_events.swap(false, Ordering::SeqCst) {
            self.pending.note_loss(Instant::now());
        }
    }

    /// Looks at what is due, and returns it if it is news.
    fn look(&mut self) -> Option<Result<Scan, Error>> {
        let start = Instant::now();
        let mut batch = self.pending.take(start);
        let mut everywhere = batch.everywhere;
        let has_swept = self.sweep.is_done() && !batch.is_urgent;
        if let Some(watches) = &mut self.watches
            && (batch.hints.iter().any(|hint| watches.starts_at(hint))
                || ((everywhere || has_swept) && watches.are_outdated()))
        {
            watches.renew();
            everywhere = true;
        }
        let sweep = (everywhere || has_swept).then(|| mem::replace(&mut self.sweep, Sweep::new()));
        let spent = sweep.map(|sweep| {
            batch.hints.extend(sweep.suspects);
            sweep.spent
        });
        let looked =
            self.scanner.look(&Look { everywhere, hints: &batch.hints, busy: &batch.busy });
        let is_torn = looked.as_ref().is_ok_and(|looked| looked.torn.is_some());
        let result = looked.map(|looked| looked.scan);
        let finding = result.as_ref().cloned().map_err(Error::to_string);
        let is_news = self.reported.as_ref() != Some(&finding);

        let now = Instant::now();
        if let Some(spent) = spent {
            let rest = if is_news { Duration::ZERO } else { (spent + (now - start)) * SWEEP_SHARE };
            self.next_sweep = now + self.sweep_every.max(rest);
        }
        if is_torn {
            self.next_sweep = self.next_sweep.min(now + UNEXPLAINED);
        }
        if !is_news {
            self.doubt = None;
            return None;
        }

        self.read_messages(None);
        let is_overtaken = self.pending.due().is_some() && !batch.is_overdue;
        let patience = if self.has_emptied_a_file(&finding) {
            EMPTIED
        } else if self.reported.is_some() && (spent.is_some() || is_torn || finding.is_err()) {
            UNEXPLAINED
        } else {
            Duration::ZERO
        };
        let doubt = self.doubt.take();
        let at_the_latest = doubt.as_ref().map_or(now + LONGEST_WAIT, |doubt| doubt.at_the_latest);
        // An event may since have explained what a sweep found first.
        let earlier = doubt.filter(|doubt| doubt.finding == finding);
        let until = earlier.map_or(now + patience, |doubt| doubt.until.min(now + patience));
        if (is_overtaken || now < until) && now < at_the_latest {
            self.next_sweep = self.next_sweep.min(until.max(now + UNEXPLAINED));
            self.doubt = Some(Doubt { finding, until, at_the_latest });
            return None;
        }
        self.reported = Some(finding);
        Some(result)
    }

    fn has_emptied_a_file(&self, finding: &Finding) -> bool {
        let (Some(Ok(old)), Ok(new)) = (&self.reported, finding) else { return false };
        let changes = old.snapshot.diff(&new.snapshot);
        changes.iter().any(|change| change.after.is_some_and(|file| file.size == 0))
    }
}
