//! Decides from file events when a save is over. It is told the time, and touches no disk.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    time::{Duration, Instant},
};

/// The pause that ends a change which didn't mark its own end.
const QUIET: Duration = Duration::from_millis(50);
/// A change of many files, such as a checkout, stalls more and is waited for longer.
const QUIET_PER_PATH: Duration = Duration::from_millis(5);
const LONGEST_QUIET: Duration = Duration::from_millis(400);
/// How long a file that was written, and not closed, is taken to be in use. Only inotify tells us
/// of a close.
const OPEN: Duration =
    if cfg!(any(target_os = "linux", target_os = "android")) { LONGEST_WAIT } else { QUIET };
/// Changes that never stop hold up the others for no longer than this.
pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// Past this many paths, we look everywhere.
const MAX_PATHS: usize = 4096;

/// What an event says of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sign {
    Written,
    /// After writing.
    Closed,
    MovedIn,
    MovedAway,
    Removed,
    Other,
}

#[derive(Default)]
pub(super) struct Pending {
    paths: BTreeMap<PathBuf, Hint>,
    /// When each file that is not yet closed was last written.
    open: BTreeMap<PathBuf, Instant>,
    everywhere: bool,
    /// The first and the latest event.
    span: Option<(Instant, Instant)>,
    /// The last look at a lone path.
    previous: Option<(PathBuf, Instant)>,
}

#[derive(Default)]
struct Hint {
    is_saved: bool,
    was_removed: bool,
}

pub(super) struct Batch {
    pub hints: Vec<PathBuf>,
    pub busy: Vec<PathBuf>,
    pub everywhere: bool,
    /// It is one finished save, and someone is waiting to see it.
    pub is_urgent: bool,
    /// It has waited so long that it is taken although changes keep coming.
    pub is_overdue: bool,
}

impl Pending {
    /// `is_known` says whether the last look found anything at `path`.
    pub fn note(&mut self, path: PathBuf, sign: Sign, is_known: bool, at: Instant) {
        if sign != Sign::Written {
            self.open.remove(&path);
        } else if self.open.len() < MAX_PATHS {
            self.open.insert(path.clone(), at);
        }
        // It came and went unseen, as the temporary file of a save by renaming does.
        if !is_known && matches!(sign, Sign::MovedAway | Sign::Removed) {
            self.paths.remove(&path);
            self.span = self.span.filter(|_| self.everywhere || !self.paths.is_empty());
            return;
        } else if self.paths.len() >= MAX_PATHS {
            return self.note_loss(at);
        }
        let hint = self.paths.entry(path).or_default();
        // A new file may be such a temporary one, or the first of many.
        hint.is_saved = sign == Sign::MovedIn || (sign == Sign::Closed && is_known);
        hint.was_removed |= sign == Sign::Removed;
        self.extend(at);
    }

    /// Some events were lost.
    pub fn note_loss(&mut self, at: Instant) {
        self.everywhere = true;
        self.extend(at);
    }

    fn extend(&mut self, at: Instant) {
        self.span = Some(self.span.map_or((at, at), |(first, last)| (first, last.max(at))));
    }

    fn is_one_finished_save(&self) -> bool {
        let (Some((path, hint)), Some((first, _))) = (self.paths.first_key_value(), self.span)
        else {
            return false;
        };
        let follows_another =
            self.previous.as_ref().is_some_and(|(other, at)| other != path && first < *at + QUIET);
        let is_alone = self.paths.len() == 1 && !self.everywhere && !follows_another;
        is_alone && hint.is_saved && !hint.was_removed
    }

    /// When to look, if there is anything to look at.
    pub fn due(&self) -> Option<Instant> {
        let (first, last) = self.span?;
        if self.is_one_finished_save() {
            return Some(last);
        }
        let others = self.paths.len().saturating_sub(1) as u32;
        let quiet = last + (QUIET + QUIET_PER_PATH * others).min(LONGEST_QUIET);
        let closed = self.open.values().map(|written| *written + OPEN);
        Some(closed.fold(quiet, Instant::max).min(first + LONGEST_WAIT))
    }

    /// Takes everything but the files that are still being written.
    pub fn take(&mut self, now: Instant) -> Batch {
        let is_urgent = self.is_one_finished_save();
        let Self { paths, open, everywhere, span, previous } = std::mem::take(self);
        let hints: Vec<_> = paths.into_keys().collect();
        self.previous = if let [path] = &hints[..] { Some((path.clone(), now)) } else { previous };
        for (path, written) in open.into_iter().filter(|(_, written)| now < *written + OPEN) {
            self.paths.insert(path.clone(), Hint::default());
            self.open.insert(path, written);
            self.extend(now);
        }
        let is_overdue = span.is_some_and(|(first, _)| now >= first + LONGEST_WAIT);
        Batch {
            hints,
            busy: self.open.keys().cloned().collect(),
            everywhere,
            is_urgent,
            is_overdue,
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::{Sign::*, *};

    /// Files named `new…` were not there at the last look.
    fn note(pending: &mut Pending, events: &[(&str, Sign)], at: Instant) -> Duration {
        for (path, sign) in events {
            pending.note(path.into(), *sign, !path.starts_with("new"), at);
        }
        pending.due().unwrap() - at
    }

    fn wait_after(events: &[(&str, Sign)]) -> Duration {
        note(&mut Pending::default(), events, Instant::now())
    }

    #[test]
    fn a_finished_save_is_acted_on_at_once() {
        let in_place = [("a", Written), ("a", Closed)];
        let vim = [("a", MovedAway), ("a", Other), ("a", Written), ("a", Closed)];
        let sed = [("new", Written), ("new", Closed), ("new", MovedAway), ("a", MovedIn)];
        for events in [&in_place[..], &vim, &sed] {
            assert_eq!(wait_after(events), Duration::ZERO, "{events:?}");
        }
    }

    #[test]
    fn anything_else_waits_for_quiet() {
        assert_eq!(wait_after(&[("a", Removed)]), QUIET);
        assert_eq!(wait_after(&[("a", MovedAway)]), QUIET);
        assert_eq!(wait_after(&[("new", Written), ("new", Closed)]), QUIET);
        assert_eq!(wait_after(&[("a", Removed), ("a", Written), ("a", Closed)]), QUIET);
        assert_eq!(wait_after(&[("a", Closed), ("b", Closed)]), QUIET + QUIET_PER_PATH);
        assert_eq!(wait_after(&[("a", Written)]), OPEN);
    }

    #[test]
    fn a_save_on_the_heels_of_another_file_waits_for_the_rest() {
        for (path, later, wait) in
            [("b", 1, QUIET), ("b", 60, Duration::ZERO), ("a", 1, Duration::ZERO)]
        {
            let (mut pending, start) = (Pending::default(), Instant::now());
            note(&mut pending, &[("a", Closed)], start);
            assert!(pending.take(start).is_urgent);
            let later = start + Duration::from_millis(later);
            assert_eq!(note(&mut pending, &[(path, Closed)], later), wait);
        }
    }

    #[test]
    fn a_file_that_is_written_for_ever_is_left_out_and_lets_others_through() {
        let (mut pending, start) = (Pending::default(), Instant::now());
        note(&mut pending, &[("log", Written), ("a", Closed)], start);
        assert_eq!(note(&mut pending, &[("log", Written)], start + LONGEST_WAIT), Duration::ZERO);
        let batch = pending.take(start + LONGEST_WAIT);
        assert!(batch.is_overdue && batch.hints.contains(&"a".into()));
        assert_eq!(batch.busy, [PathBuf::from("log")]);
        assert!(pending.due().is_some());
    }

    #[test]
    fn too_many_paths_become_one_look_everywhere() {
        let (mut pending, now) = (Pending::default(), Instant::now());
        (0..2 * MAX_PATHS).for_each(|n| pending.note(n.to_string().into(), Closed, true, now));
        let batch = pending.take(now);
        assert!(batch.everywhere);
        assert_eq!(batch.hints.len(), MAX_PATHS);
    }
}
