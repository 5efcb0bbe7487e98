//! The arithmetic: what the designer likes about a run, and what the weights do to runs.

mod draw;
mod features;
mod insight;
mod readings;
mod response;
mod taste;
mod trend;

pub use features::{Aspect, Features, is_activity, measure};
pub use insight::Contest;
pub use response::{Response, Sample};
pub use taste::Taste;
pub use trend::Trend;

/// The share of a standard normal distribution that lies below this.
pub fn share_below(deviations: f64) -> f64 {
    0.5 * libm::erfc(-deviations / std::f64::consts::SQRT_2)
}

/// The mean and standard deviation. Both are 0 for no values.
pub fn mean_and_spread(values: &[f64]) -> (f64, f64) {
    let count = values.len().max(1) as f64;
    let mean = values.iter().sum::<f64>() / count;
    let spread = (values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count).sqrt();
    // Rounding gives even a constant a little spread.
    (mean, if spread > 1e-9 * mean.abs() { spread } else { 0.0 })
}
