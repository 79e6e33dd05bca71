//! The past of a run, as chapters. Each keeps only the moment at which it starts, and its steps are
//! taken again when they are wanted. So a step costs the timeline an addition, and going to any
//! step costs at most a chapter's work.

use std::{collections::VecDeque, iter};

use crate::{
    protocol::{Span, Step},
    room::run::{Moment, Run},
};

/// A chapter ends with this many steps, or this much work, or a change of design, level or rules.
pub const CHAPTER_STEPS: u64 = 256;
const CHAPTER_WORK: usize = 50_000;
/// Past either, the oldest chapter goes.
pub const MAX_CHAPTERS: usize = 256;
const MAX_BYTES: usize = 8 << 20;

struct Chapter {
    start: Moment,
    /// Zero for the last, which may be of any size.
    bytes: usize,
}

pub struct Timeline {
    /// Never empty, and each starts after the one before.
    chapters: VecDeque<Chapter>,
    last: u64,
    /// Of the last chapter.
    work: usize,
}

impl Timeline {
    pub fn new(run: &Run) -> Self {
        let mut timeline = Self { chapters: VecDeque::new(), last: 0, work: 0 };
        timeline.branch(run);
        timeline
    }

    pub fn span(&self, run: &Run) -> Span {
        Span { first: self.first(), ahead: Some(self.last).filter(|last| *last > run.steps()) }
    }

    fn first(&self) -> u64 {
        self.chapters[0].start.steps
    }

    /// Starts a chapter where the run stands, in place of all that came after.
    pub fn branch(&mut self, run: &Run) {
        let start = run.moment();
        while self.chapters.pop_back_if(|it| it.start.steps >= start.steps).is_some() {}
        if let Some(before) = self.chapters.back_mut() {
            before.bytes = before.start.bytes(&start);
        }
        (self.last, self.work) = (start.steps, 0);
        self.chapters.push_back(Chapter { start, bytes: 0 });
        let mut bytes: usize = self.chapters.iter().map(|it| it.bytes).sum();
        while bytes > MAX_BYTES || self.chapters.len() > MAX_CHAPTERS {
            bytes -= self.chapters.pop_front().map_or(0, |it| it.bytes);
        }
    }

    /// After each step. One that was taken before, by a run that has since gone back, is no news.
    #[inline]
    pub fn extend(&mut self, run: &Run, work: usize) {
        if run.steps() > self.last {
            (self.last, self.work) = (run.steps(), self.work + work);
            let start = self.chapters.back().map_or(0, |it| it.start.steps);
            if self.work >= CHAPTER_WORK || self.last - start >= CHAPTER_STEPS {
                self.branch(run);
            }
        }
    }

    /// The nearest step that it has.
    pub fn clamp(&self, step: u64) -> u64 {
        step.clamp(self.first(), self.last)
    }

    pub fn chapter_of(&self, step: u64) -> usize {
        self.chapters.partition_point(|it| it.start.steps <= step).saturating_sub(1)
    }

    /// Leaves the run as it was shown at that step, after any change that landed there.
    pub fn seek(&self, run: &mut Run, step: u64) {
        run.return_to(&self.chapters[self.chapter_of(step)].start);
        while run.steps() < self.clamp(step) && run.step().is_some() {}
    }

    /// A chapter's steps, the first with `reset`. The run is left where it was.
    pub fn recall(&self, run: &mut Run, chapter: usize) -> Vec<Step> {
        let (here, start) = (run.moment(), &self.chapters[chapter].start);
        let last = self.chapters.get(chapter + 1).map_or(self.last, |next| next.start.steps - 1);
        run.return_to(start);
        let first = run.view();
        let steps = iter::once(first).chain((start.steps..last).map_while(|_| run.step()));
        let steps = steps.collect();
        run.return_to(&here);
        steps
    }
}
