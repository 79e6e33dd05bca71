//! The system's file events, as hints on a bounded queue.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::SyncSender,
    },
    time::{Instant, SystemTime},
};

use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher,
    event::{AccessKind, AccessMode, ModifyKind, RenameMode},
};

use super::{file, pending::Sign, scope::Scope};

pub(super) enum Message {
    /// The path is relative to the watched folder.
    Hint(PathBuf, Sign, Instant),
    Wake,
}

#[derive(Clone)]
pub(super) struct Inbox {
    pub sender: SyncSender<Message>,
    pub has_lost_events: Arc<AtomicBool>,
}

impl Inbox {
    pub fn receive(&self, event: notify::Result<Event>, dir: &Path, scope: &Scope) {
        let event = match event {
            Ok(event) if !event.need_rescan() => event,
            _ => return self.note_loss(),
        };
        let Some(sign) = sign(event.kind) else { return };
        let paths = event.paths.iter().filter_map(|path| path.strip_prefix(dir).ok());
        for path in paths.filter(|path| scope.admits(path)) {
            if self.sender.try_send(Message::Hint(path.to_owned(), sign, Instant::now())).is_err() {
                self.note_loss();
            }
        }
    }

    fn note_loss(&self) {
        self.has_lost_events.store(true, Ordering::SeqCst);
        // A full queue wakes its reader anyway.
        let _ = self.sender.try_send(Message::Wake);
    }
}

fn sign(kind: EventKind) -> Option<Sign> {
    Some(match kind {
        EventKind::Access(AccessKind::Close(AccessMode::Write)) => Sign::Closed,
        // Times and modes are no part of a tree. The sweep notices what becomes readable.
        EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_)) => return None,
        // Its two halves have been reported already.
        EventKind::Modify(ModifyKind::Name(RenameMode::Both)) => return None,
        EventKind::Modify(ModifyKind::Name(RenameMode::To)) => Sign::MovedIn,
        EventKind::Modify(ModifyKind::Name(RenameMode::From)) => Sign::MovedAway,
        EventKind::Modify(ModifyKind::Data(_)) => Sign::Written,
        EventKind::Remove(_) => Sign::Removed,
        _ => Sign::Other,
    })
}

/// How a watch is asked of the system. Tests put one that fails in its place.
pub(super) type AddWatch = fn(&mut RecommendedWatcher, &Path, RecursiveMode) -> notify::Result<()>;

/// Tells a folder from another that took its place. Inode numbers alone are soon used again.
type Identity = Option<((u64, u64), Option<SystemTime>)>;

/// A watch follows a folder, not its path, so it is renewed when the folder is replaced.
pub(super) struct Watches {
    dir: PathBuf,
    scope: Scope,
    inbox: Inbox,
    add: AddWatch,
    watcher: Option<RecommendedWatcher>,
    watched: Vec<Identity>,
    has_warned: bool,
}

impl Watches {
    pub fn new(dir: PathBuf, scope: Scope, inbox: Inbox, add: AddWatch) -> Self {
        Self { dir, scope, inbox, add, watcher: None, watched: Vec::new(), has_warned: false }
    }

    /// Whether `hint` names one of the folders that a watch starts from.
    pub fn starts_at(&self, hint: &Path) -> bool {
        hint == "" || self.scope.only.iter().flatten().any(|name| hint == name)
    }

    fn identities(&self) -> Vec<Identity> {
        let tops = self.scope.only.iter().flatten().map(|name| self.dir.join(name));
        let found = tops.map(fs::symlink_metadata).chain([self.dir.metadata()]);
        found.map(|found| found.ok().map(|it| (file::inode(&it), it.created().ok()))).collect()
    }

    pub fn are_outdated(&self) -> bool {
        self.watched != self.identities()
    }

    /// Events are missed meanwhile, so look everywhere afterwards.
    pub fn renew(&mut self) {
        self.watcher = None;
        self.watched = self.identities();
        // Looking will report a missing folder.
        let Ok(dir) = self.dir.canonicalize() else { return };
        if let Err(error) = self.watch(&dir)
            && !matches!(error.kind, notify::ErrorKind::PathNotFound)
            && !std::mem::replace(&mut self.has_warned, true)
        {
            let dir = dir.display();
            tracing::warn!("can't watch all of {dir} ({error}); a save may take seconds to show");
        }
    }

    fn watch(&mut self, dir: &Path) -> notify::Result<()> {
        // By default our own reads would be reported too.
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let config = Config::default().with_event_kinds(kinds).with_follow_symlinks(false);
        let (inbox, top, scope) = (self.inbox.clone(), dir.to_owned(), self.scope.clone());
        let handler = move |event| inbox.receive(event, &top, &scope);
        let watcher = self.watcher.insert(RecommendedWatcher::new(handler, config)?);
        let Some(only) = &self.scope.only else {
            return (self.add)(watcher, dir, RecursiveMode::Recursive);
        };
        let mut result = (self.add)(watcher, dir, RecursiveMode::NonRecursive);
        for folder in only.iter().map(|name| dir.join(name)) {
            if folder.symlink_metadata().is_ok_and(|found| found.is_dir()) {
                result = result.and((self.add)(watcher, &folder, RecursiveMode::Recursive));
            }
        }
        result
    }
}
