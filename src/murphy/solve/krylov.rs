//! BiCGSTAB (van der Vorst), for a fixed point `x = constant + sweep(x)`.

/// Plain sweeps first, which clear away all that dies down quickly.
const WARM_UP: usize = 4;
/// It gives up when this many rounds in a row bring nothing better.
const PATIENCE: usize = 60;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    // Several sums at once, since one would wait on itself.
    let mut sums = [0.0; 4];
    for (a, b) in a.chunks(4).zip(b.chunks(4)) {
        sums.iter_mut().zip(a.iter().zip(b)).for_each(|(sum, (a, b))| *sum += a * b);
    }
    sums.iter().sum()
}

fn add_scaled(to: &mut [f64], scale: f64, from: &[f64]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to += scale * from);
}

/// `sweep` is linear and works in place. It gives false when no more sweeps may be made. Gives `x`,
/// and whether the residual became `small`. Whoever uses `x` must check it.
pub fn fixed_point(
    constant: Vec<f64>,
    mut sweep: impl FnMut(&mut [f64]) -> bool,
    size: impl Fn(&[f64]) -> f64,
    small: f64,
) -> (Vec<f64>, bool) {
    let mut residual = constant;
    let [mut x, mut shadow, mut direction, mut image, mut turned] =
        [(); 5].map(|()| vec![0.0; residual.len()]);
    'restart: loop {
        for _ in 0..WARM_UP {
            add_scaled(&mut x, 1.0, &residual);
            let may_go_on = sweep(&mut residual);
            if size(&residual) <= small || !may_go_on {
                return (x, size(&residual) <= small);
            }
        }
        shadow.copy_from_slice(&residual);
        direction.copy_from_slice(&residual);
        let (mut rho, mut best, mut idle) = (dot(&shadow, &residual), size(&residual), 0);
        let mut apply = |from: &[f64], to: &mut [f64]| {
            to.copy_from_slice(from);
            let may_go_on = sweep(to);
            to.iter_mut().zip(from).for_each(|(to, from)| *to = from - *to);
            may_go_on
        };
        while idle < PATIENCE {
            apply(&direction, &mut image);
            let alpha = rho / dot(&shadow, &image);
            if !alpha.is_normal() {
                continue 'restart;
            }
            add_scaled(&mut x, alpha, &direction);
            add_scaled(&mut residual, -alpha, &image);
            let may_go_on = apply(&residual, &mut turned);
            let omega = dot(&turned, &residual) / dot(&turned, &turned);
            if !omega.is_normal() {
                continue 'restart;
            }
            add_scaled(&mut x, omega, &residual);
            add_scaled(&mut residual, -omega, &turned);
            let left = size(&residual);
            if left <= small || !may_go_on {
                return (x, left <= small);
            }
            (best, idle) = if left < best { (left, 0) } else { (best, idle + 1) };
            let earlier = std::mem::replace(&mut rho, dot(&shadow, &residual));
            let beta = rho / earlier * alpha / omega;
            for ((direction, residual), image) in direction.iter_mut().zip(&residual).zip(&image) {
                *direction = residual + beta * (*direction - omega * image);
            }
        }
    }
}
