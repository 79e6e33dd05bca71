//! What a decision tree is made of.

use super::{Answer, Question, glance::Probe};

/// A node's index, or a leaf's with the top bit set, or nothing yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Link(pub u32);

pub(super) const LEAF: u32 = 1 << 31;
pub(super) const UNKNOWN: Link = Link(u32::MAX);
/// Enough for a bearing, or a facing.
pub(super) const FAN: usize = 7;

/// Where a link is kept.
#[derive(Clone, Copy)]
pub(super) enum Stem {
    Root(u32),
    Branch(u32, Answer),
}

pub(super) struct Node {
    pub question: Question,
    pub probe: Probe,
    /// For the smallest answers. Others are in `Trees::branches`.
    pub next: [Link; FAN],
    pub stem: Stem,
}

/// How far a walk down a tree has got.
#[derive(Clone, Copy)]
pub(super) struct Trail {
    pub stem: Stem,
    pub link: Link,
}

impl Link {
    /// The leaf's index, if it leads to one.
    #[inline(always)]
    pub fn leaf(self) -> Option<usize> {
        (LEAF..UNKNOWN.0).contains(&self.0).then(|| (self.0 - LEAF) as usize)
    }
}
