//! The watcher's thread. An event is only a hint to look: what is reported is what was found.

use std::{
    io,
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
    events::{Inbox, Message, Watches},
    pending::{LONGEST_WAIT, Pending},
    scan::Look,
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
}

impl Default for WatchOptions {
    fn default() -> Self {
        Self { events: true, sweep: Duration::from_secs(1) }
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
        let watches = || Watches::new(scanner.dir.clone(), scanner.scope.clone(), inbox.clone());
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
            let due = self.pending.due().unwrap_or(self.next_sweep);
            let wait = due.saturating_duration_since(Instant::now());
            if !wait.is_zero() {
                let first = self.messages.recv_timeout(wait).ok();
                self.read_messages(first);
            } else if let Some(news) = self.look() {
                on_change(news);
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
        let batch = self.pending.take(start);
        let mut everywhere = batch.everywhere || (start >= self.next_sweep && !batch.is_urgent);
        if let Some(watches) = &mut self.watches
            && (batch.hints.iter().any(|hint| watches.starts_at(hint))
                || (everywhere && watches.are_outdated()))
        {
            watches.renew();
            everywhere = true;
        }
        let looked =
            self.scanner.look(&Look { everywhere, hints: &batch.hints, busy: &batch.busy });
        let is_torn = looked.as_ref().is_ok_and(|looked| looked.torn.is_some());
        let result = looked.map(|looked| looked.scan);
        let finding = result.as_ref().cloned().map_err(Error::to_string);
        let is_news = self.reported.as_ref() != Some(&finding);

        let now = Instant::now();
        if everywhere {
            let rest = if is_news { Duration::ZERO } else { (now - start) * SWEEP_SHARE };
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
        } else if self.reported.is_some() && (everywhere || is_torn || finding.is_err()) {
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
