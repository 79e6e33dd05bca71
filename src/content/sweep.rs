//! Compares a folder on disk with its mirror, one name at a time, so that no save waits for it.

use std::{
    fs::{self, ReadDir},
    io,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use super::{Scanner, mirror::Likeness};

/// Past this many, the whole folder is the one suspect.
const MAX_SUSPECTS: usize = 4096;

/// It only points at what to look at. So the mirror may change between two of its steps, and the
/// worst that follows is a needless look, or a change that is left to the next sweep.
pub(super) struct Sweep {
    /// The paths that may differ from the mirror.
    pub suspects: Vec<PathBuf>,
    pub spent: Duration,
    waiting: Vec<PathBuf>,
    current: Option<Visit>,
}

struct Visit {
    path: PathBuf,
    entries: ReadDir,
    /// How many of the names that the mirror has here were found.
    found: usize,
}

impl Sweep {
    pub fn new() -> Self {
        let waiting = vec![PathBuf::new()];
        Self { suspects: Vec::new(), spent: Duration::ZERO, waiting, current: None }
    }

    pub fn is_done(&self) -> bool {
        self.current.is_none() && self.waiting.is_empty()
    }

    pub fn step(&mut self, scanner: &Scanner) {
        let start = Instant::now();
        if let Some(mut visit) = self.current.take() {
            match self.compare_next(&mut visit, scanner) {
                Ok(true) => self.current = Some(visit),
                Ok(false) if scanner.mirror.count(&visit.path) == Some(visit.found) => {}
                _ => self.suspects.push(visit.path),
            }
        } else if let Some(path) = self.waiting.pop() {
            match fs::read_dir(scanner.dir.join(&path)) {
                Ok(entries) => self.current = Some(Visit { path, entries, found: 0 }),
                Err(_) => self.suspects.push(path),
            }
        }
        if self.suspects.len() > MAX_SUSPECTS {
            (self.suspects, self.waiting, self.current) = (vec![PathBuf::new()], Vec::new(), None);
        }
        self.spent += start.elapsed();
    }

    /// Says whether there was another name.
    fn compare_next(&mut self, visit: &mut Visit, scanner: &Scanner) -> io::Result<bool> {
        let Some(entry) = visit.entries.next().transpose()? else { return Ok(false) };
        let name = entry.file_name();
        if !scanner.scope.admits(&visit.path.join(&name)) {
            return Ok(true);
        }
        let likeness = scanner.mirror.compare(&visit.path, &name, &entry.metadata()?);
        visit.found += usize::from(likeness != Likeness::New);
        let path = || Path::join(&visit.path, &name);
        match likeness {
            Likeness::SameFile => {}
            Likeness::Folder => self.waiting.push(path()),
            Likeness::New | Likeness::Unsure => self.suspects.push(path()),
        }
        Ok(true)
    }
}
