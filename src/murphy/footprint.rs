//! The cells on which it mattered to a part of a step who was there.

use super::pack::Packer;
use crate::{
    model::Axial,
    sim::{Board, Concern, Witness},
};

/// Cells by their packed codes. On a large map several share a bit, so it may hold more than it got.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cells([u64; 4]);

impl Cells {
    pub const ALL: Self = Self([u64::MAX; 4]);

    #[inline]
    pub fn has(&self, code: u64) -> bool {
        self.0[code as usize / 64 % 4] >> (code % 64) & 1 == 1
    }

    fn add(&mut self, code: u64) {
        self.0[code as usize / 64 % 4] |= 1 << (code % 64);
    }
}

pub struct Footprint<'a> {
    pub board: &'a Board,
    pub packer: &'a Packer,
    /// The wisps count wherever they are, so a concern for them adds nothing.
    pub has_wisps: bool,
    pub cells: Cells,
    pub read_wishes: bool,
}

impl Witness for Footprint<'_> {
    #[inline]
    fn concerns(&mut self, concern: impl FnOnce() -> Concern) {
        match concern() {
            Concern::Nobody => {}
            Concern::Wisps if self.has_wisps => {}
            Concern::Wisps | Concern::Everyone => self.cells = Cells::ALL,
            Concern::Wishes => self.read_wishes = true,
            Concern::Around(centre, range) => self.add_around(centre, range.into()),
        }
    }
}

impl Footprint<'_> {
    fn add_around(&mut self, centre: Axial, range: i32) {
        for q in -range..=range {
            for r in (-range).max(-range - q)..=range.min(range - q) {
                if let Some(at) =
                    (centre + Axial { q, r }).within(self.board.width, self.board.height)
                {
                    self.cells.add(self.packer.code(at));
                }
            }
        }
    }
}
