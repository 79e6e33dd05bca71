//! Pointy-top hexes. Files and messages use offset [`Cell`]s; geometry is done in [`Axial`]s.

use std::{fmt, ops};

use serde::{Deserialize, Serialize};

/// `[column, row]` from the top left. Odd rows sit half a cell to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Cell(pub u16, pub u16);

impl Cell {
    pub fn axial(self) -> Axial {
        let (column, row) = (i32::from(self.0), i32::from(self.1));
        Axial { q: column - (row >> 1), r: row }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.0, self.1)
    }
}

/// A position or an offset: `q` cells east and `r` cells south-east.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Axial {
    pub q: i32,
    pub r: i32,
}

impl Axial {
    #[inline]
    pub fn column(self) -> i32 {
        self.q + (self.r >> 1)
    }

    /// The cell at this position, if it lies within `width` columns and `height` rows.
    #[inline]
    pub fn within(self, width: u16, height: u16) -> Option<Cell> {
        let column = self.column();
        ((0..i32::from(width)).contains(&column) && (0..i32::from(height)).contains(&self.r))
            .then_some(Cell(column as u16, self.r as u16))
    }

    /// How many moves this offset spans.
    #[inline]
    pub fn length(self) -> i32 {
        (self.q.abs() + self.r.abs() + (self.q + self.r).abs()) / 2
    }

    /// This offset, drawn for someone who faces east, as it lies for someone with `facing`.
    #[inline]
    pub fn seen_from(self, facing: Facing) -> Self {
        facing.offset() * self.q + facing.turned(1).offset() * self.r
    }
}

impl ops::Add for Axial {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { q: self.q + other.q, r: self.r + other.r }
    }
}

impl ops::Sub for Axial {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { q: self.q - other.q, r: self.r - other.r }
    }
}

impl ops::Mul<i32> for Axial {
    type Output = Self;

    fn mul(self, times: i32) -> Self {
        Self { q: self.q * times, r: self.r * times }
    }
}

/// One of the six ways to face, clockwise from east.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Facing {
    #[default]
    East,
    SouthEast,
    SouthWest,
    West,
    NorthWest,
    NorthEast,
}

impl Facing {
    pub const ALL: [Self; 6] = [
        Self::East,
        Self::SouthEast,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
        Self::NorthEast,
    ];
    pub const NAMES: [&str; 6] =
        ["east", "south-east", "south-west", "west", "north-west", "north-east"];

    /// The facing after `sixths` of a turn clockwise.
    #[inline]
    pub fn turned(self, sixths: u8) -> Self {
        Self::ALL[(self as usize + usize::from(sixths)) % 6]
    }

    /// The offset of the neighbour in this direction.
    #[inline]
    pub fn offset(self) -> Axial {
        const OFFSETS: [(i32, i32); 6] = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)];
        let (q, r) = OFFSETS[self as usize];
        Axial { q, r }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn neighbours(cell: Cell) -> [Option<Cell>; 6] {
        Facing::ALL.map(|facing| (cell.axial() + facing.offset()).within(4, 4))
    }

    #[test]
    fn odd_rows_sit_half_a_cell_to_the_right() {
        let odd = [Cell(2, 1), Cell(2, 2), Cell(1, 2), Cell(0, 1), Cell(1, 0), Cell(2, 0)];
        let even = [Cell(2, 2), Cell(1, 3), Cell(0, 3), Cell(0, 2), Cell(0, 1), Cell(1, 1)];
        assert_eq!(neighbours(Cell(1, 1)), odd.map(Some));
        assert_eq!(neighbours(Cell(1, 2)), even.map(Some));
        assert_eq!(
            neighbours(Cell(0, 0)),
            [Some(Cell(1, 0)), Some(Cell(0, 1)), None, None, None, None]
        );
    }

    #[test]
    fn offsets_turn_with_whoever_looks() {
        for facing in Facing::ALL {
            for sixths in 0..6 {
                let drawn = Facing::East.turned(sixths).offset() * 3;
                assert_eq!(drawn.seen_from(facing), facing.turned(sixths).offset() * 3);
                assert_eq!(drawn.length(), 3);
            }
        }
    }
}
