//! Dice that give each possible series of draws in turn.

use super::wide::Wide;
use crate::sim::Dice;

pub struct Odometer {
    /// For each draw, what it gives this time and how many things it can give.
    wheels: Vec<(u32, u32)>,
    position: usize,
    /// Each draw multiplies it by its odds.
    pub weight: Wide,
}

impl Odometer {
    pub fn new() -> Self {
        Self { wheels: Vec::new(), position: 0, weight: Wide::ONE }
    }

    #[inline]
    pub fn reset(&mut self) {
        (self.position, self.weight) = (0, Wide::ONE);
        self.wheels.clear();
    }

    /// The series so far.
    #[inline]
    pub fn draws(&self) -> impl ExactSizeIterator<Item = u32> {
        self.wheels.iter().map(|(given, _)| *given)
    }

    /// How many roundings the series has put into `weight`.
    #[inline]
    pub fn roundings(&self) -> u32 {
        2 * self.wheels.len() as u32
    }

    /// Moves on to the next series, if there is one.
    #[inline]
    pub fn advance(&mut self) -> bool {
        self.position = 0;
        while self.wheels.pop_if(|(given, sides)| *given + 1 == *sides).is_some() {}
        self.wheels.last_mut().map(|(given, _)| *given += 1).is_some()
    }

    #[inline]
    fn draw(&mut self, sides: u32) -> u32 {
        if self.position == self.wheels.len() {
            self.wheels.push((0, sides));
        }
        self.position += 1;
        self.wheels[self.position - 1].0
    }
}

impl Dice for Odometer {
    #[inline]
    fn roll(&mut self, sides: u32) -> u32 {
        self.weight = self.weight / f64::from(sides).into();
        self.draw(sides)
    }

    #[inline]
    fn chance(&mut self, wins: u32, of: u32) -> bool {
        let won = self.draw(2) == 1;
        self.weight =
            self.weight * (f64::from(if won { wins } else { of - wins }) / f64::from(of)).into();
        won
    }
}
