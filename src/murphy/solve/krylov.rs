//! BiCGSTAB (van der Vorst), for a fixed point `x = constant + sweep(x)`.

use std::mem;

/// Plain sweeps first, which clear away all that dies down quickly.
const WARM_UP: usize = 4;
/// It gives up when this many rounds in a row bring nothing better.
const PATIENCE: usize = 60;
/// Vectors are worked on in pieces that stay in the cache from one pass to the next.
const PIECE: usize = 1_024;
/// Several sums at once, since one would wait on itself.
const LANES: usize = 8;

/// How the size of a vector is measured.
#[derive(Clone, Copy)]
pub enum Norm {
    /// The total of the positive values or of the negative ones, whichever is larger.
    Lopsided,
    Largest,
}

/// The size of a vector, gathered a piece at a time.
struct Size(Norm, [f64; 2]);

impl Norm {
    pub fn of(self, values: &[f64]) -> f64 {
        let mut size = Size(self, [0.0; 2]);
        size.add(values);
        size.take()
    }
}

impl Size {
    fn add(&mut self, values: &[f64]) {
        let Self(norm, [plain, absolute]) = self;
        match norm {
            Norm::Lopsided => {
                *plain += sum(values, values, |value, _| value);
                *absolute += sum(values, values, |value, _| value.abs());
            }
            Norm::Largest => {
                *absolute = values.iter().fold(*absolute, |most, it| it.abs().max(most))
            }
        }
    }

    fn take(&mut self) -> f64 {
        let [plain, absolute] = mem::take(&mut self.1);
        match self.0 {
            Norm::Lopsided => (plain.abs() + absolute) / 2.0,
            Norm::Largest => absolute,
        }
    }
}

#[inline]
fn sum(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        (0..LANES).for_each(|lane| sums[lane] += term(a[lane], b[lane]));
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b))).sum()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum(a, b, |a, b| a * b)
}

fn add_scaled(to: &mut [f64], scale: f64, from: &[f64]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to += scale * from);
}

/// Turns the sweep of `from` into `from` less its sweep.
fn subtract_from(from: &[f64], swept: &mut [f64]) {
    swept.iter_mut().zip(from).for_each(|(swept, from)| *swept = from - *swept);
}

/// `sweep` is linear and works in place. It gives false when no more sweeps may be made. Gives `x`,
/// and whether the residual became `small`. Whoever uses `x` must check it.
pub fn fixed_point(
    constant: Vec<f64>,
    mut sweep: impl FnMut(&mut [f64]) -> bool,
    norm: Norm,
    small: f64,
) -> (Vec<f64>, bool) {
    let (length, mut residual) = (constant.len(), constant);
    let pieces =
        || (0..length).step_by(PIECE).map(|first| move || first..length.min(first + PIECE));
    let [mut x, mut shadow, mut direction, mut image, mut turned] =
        [(); 5].map(|()| vec![0.0; length]);
    'restart: loop {
        for _ in 0..WARM_UP {
            add_scaled(&mut x, 1.0, &residual);
            let (may_go_on, left) = (sweep(&mut residual), norm.of(&residual));
            if left <= small || !may_go_on {
                return (x, left <= small);
            }
        }
        for copy in [&mut shadow, &mut direction, &mut image] {
            copy.copy_from_slice(&residual);
        }
        let (mut rho, mut best, mut idle) = (dot(&shadow, &residual), norm.of(&residual), 0);
        while idle < PATIENCE {
            sweep(&mut image);
            let mut along = 0.0;
            for it in pieces() {
                subtract_from(&direction[it()], &mut image[it()]);
                along += dot(&shadow[it()], &image[it()]);
            }
            let (alpha, mut size) = (rho / along, Size(norm, [0.0; 2]));
            if !alpha.is_normal() {
                continue 'restart;
            }
            for it in pieces() {
                add_scaled(&mut x[it()], alpha, &direction[it()]);
                add_scaled(&mut residual[it()], -alpha, &image[it()]);
                turned[it()].copy_from_slice(&residual[it()]);
                size.add(&residual[it()]);
            }
            if size.take() <= small {
                return (x, true);
            }

            let (may_go_on, mut across, mut square) = (sweep(&mut turned), 0.0, 0.0);
            for it in pieces() {
                subtract_from(&residual[it()], &mut turned[it()]);
                across += dot(&turned[it()], &residual[it()]);
                square += dot(&turned[it()], &turned[it()]);
            }
            let (omega, earlier) = (across / square, mem::take(&mut rho));
            if !omega.is_normal() {
                continue 'restart;
            }
            for it in pieces() {
                add_scaled(&mut x[it()], omega, &residual[it()]);
                add_scaled(&mut residual[it()], -omega, &turned[it()]);
                rho += dot(&shadow[it()], &residual[it()]);
                size.add(&residual[it()]);
            }
            let left = size.take();
            if left <= small || !may_go_on {
                return (x, left <= small);
            }
            (best, idle) = if left < best { (left, 0) } else { (best, idle + 1) };
            let beta = rho / earlier * alpha / omega;
            for ((direction, residual), image) in
                direction.iter_mut().zip(&residual).zip(&mut image)
            {
                *direction = residual + beta * (*direction - omega * *image);
                *image = *direction;
            }
        }
    }
}
