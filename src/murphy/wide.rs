//! Numbers that neither overflow nor underflow. They are never negative, and can't be subtracted.

use std::{
    iter::Sum,
    ops::{Add, AddAssign, Div, Mul},
};

use twofloat::TwoFloat;

/// A double's relative rounding error.
pub const ROUNDING: f64 = f64::EPSILON / 2.0;

const UNIT: f64 = f64::from_bits((1023 + 256) << 52);
const HALF_UNIT: f64 = f64::from_bits((1023 + 128) << 52);

pub trait Mantissa:
    Copy + From<f64> + Add<Output = Self> + Mul<Output = Self> + Mul<f64, Output = Self>
{
    /// At least the relative error of one operation.
    const ROUNDING: f64;

    fn rounded(self) -> f64;

    fn over(self, other: Self) -> Self;
}

impl Mantissa for f64 {
    const ROUNDING: f64 = ROUNDING;

    fn rounded(self) -> f64 {
        self
    }

    fn over(self, other: Self) -> Self {
        self / other
    }
}

impl Mantissa for TwoFloat {
    const ROUNDING: f64 = 32.0 * ROUNDING * ROUNDING;

    fn rounded(self) -> f64 {
        self.hi()
    }

    /// The library's own division by a `TwoFloat` is only as precise as a double.
    fn over(self, other: Self) -> Self {
        let rough = self / other.hi();
        rough - rough * (other.lo() / other.hi())
    }
}

/// `mantissa × 2^(256 × exponent)`, with the mantissa zero or within 2^±128. Everyday numbers have
/// the exponent zero, and cost little more than a double.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Wide<M = f64> {
    exponent: i32,
    mantissa: M,
}

impl<M: Mantissa> Wide<M> {
    pub fn zero() -> Self {
        Self { exponent: i32::MIN / 4, mantissa: M::from(0.0) }
    }

    #[inline]
    fn normal(exponent: i32, mantissa: M) -> Self {
        match mantissa.rounded() {
            size if (1.0 / HALF_UNIT..HALF_UNIT).contains(&size) => Self { exponent, mantissa },
            _ => Self::rescaled(exponent, mantissa),
        }
    }

    #[cold]
    fn rescaled(exponent: i32, mantissa: M) -> Self {
        match mantissa.rounded() {
            size if !(size > 0.0 && size.is_finite()) => Self::zero(),
            size if size < 1.0 => Self::normal(exponent.saturating_sub(1), mantissa * UNIT),
            _ => Self::normal(exponent.saturating_add(1), mantissa * (1.0 / UNIT)),
        }
    }

    pub fn is_zero(self) -> bool {
        self.mantissa.rounded() == 0.0
    }

    pub fn convert<N: Mantissa>(self) -> Wide<N> {
        Wide { exponent: self.exponent, mantissa: self.mantissa.rounded().into() }
    }
}

impl Wide {
    pub const ONE: Self = Self { exponent: 0, mantissa: 1.0 };

    /// Zero or infinite where a double can't hold it.
    #[inline]
    pub fn value(self) -> f64 {
        let factor = if self.exponent < 0 { 1.0 / UNIT } else { UNIT };
        (0..self.exponent.unsigned_abs().min(6)).fold(self.mantissa, |value, _| value * factor)
    }

    pub fn log10(self) -> f64 {
        self.mantissa.log10() + f64::from(self.exponent) * UNIT.log10()
    }

    pub fn bits(self) -> (i32, u64) {
        (self.exponent, self.mantissa.to_bits())
    }
}

/// Anything but a positive, finite number gives zero.
impl From<f64> for Wide {
    #[inline]
    fn from(value: f64) -> Self {
        Self::normal(0, value)
    }
}

impl<M: Mantissa> Add for Wide<M> {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (large, small) =
            if self.exponent < other.exponent { (other, self) } else { (self, other) };
        match large.exponent.abs_diff(small.exponent) {
            0 => Self::normal(large.exponent, large.mantissa + small.mantissa),
            1 => Self::normal(large.exponent, large.mantissa + small.mantissa * (1.0 / UNIT)),
            _ => large,
        }
    }
}

impl<M: Mantissa> AddAssign for Wide<M> {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<M: Mantissa> Mul for Wide<M> {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::normal(self.exponent.saturating_add(other.exponent), self.mantissa * other.mantissa)
    }
}

impl<M: Mantissa> Div for Wide<M> {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        Self::normal(
            self.exponent.saturating_sub(other.exponent),
            self.mantissa.over(other.mantissa),
        )
    }
}

impl<M: Mantissa> Sum for Wide<M> {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::zero(), Self::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_goes_far_beyond_a_double_and_comes_back() {
        let tiny = (0..500).fold(Wide::ONE, |product, _| product * Wide::from(1e-3));
        assert!((tiny.log10() + 1500.0).abs() < 1e-9);
        assert_eq!((tiny.value(), (Wide::ONE / tiny).value()), (0.0, f64::INFINITY));
        assert_eq!(((tiny + tiny + Wide::zero()) / tiny).value(), 2.0);
        assert!(Wide::zero() < tiny && tiny < Wide::from(1e-300) && tiny + Wide::ONE == Wide::ONE);
        assert_eq!((Wide::from(2e-39) + Wide::from(4e-39)).value(), 2e-39 + 4e-39);
    }

    /// The error bounds of elimination rest on this.
    #[test]
    fn the_precise_mantissa_is_as_precise_as_it_claims() {
        for (a, b) in [(1.0, 3.0), (7.0, 1e-5), (0.1, 0.7), (123.456, 999.0)] {
            let (a, b) = (TwoFloat::from(a) / 7.0, TwoFloat::from(b) / 3.0);
            assert!(((a.over(b) * b - a) / a).hi().abs() <= TwoFloat::ROUNDING);
        }
    }
}
