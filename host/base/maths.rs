//! Arithmetic that is the same on every machine. The standard library's goes to the system's, and `clippy.toml` forbids it.

use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

/// By multiplying, in order.
#[cfg(feature = "tuning")]
pub fn power(base: f64, exponent: usize) -> f64 {
    std::iter::repeat_n(base, exponent).product()
}

/// A draw from the standard normal distribution.
pub fn normal(random: &mut impl Rng) -> f64 {
    let drawn: f64 = random.sample(StandardNormal);
    // Only in the tails does rand_distr take a logarithm, whose last bit may be the system's.
    if drawn.abs() > 3.6 { f64::from(drawn as f32) } else { drawn }
}
