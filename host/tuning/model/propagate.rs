//! Fits one model to the readings.
//!
//! A reading is not Gaussian: it has bounds, and now and then it is a slip. Expectation propagation stands in for each
//! with the Gaussian that moves the posterior as the reading itself would.

use nalgebra::{DMatrix, DVector};

use super::readings::Reading;
use super::{density, share_below};
use crate::base::maths::power;

/// The share of the way that a stand-in moves in a sweep. All move at once, so a whole step would overshoot.
const DAMPING: f64 = 0.7;
/// A reading that is hardly believed still has to leave the system solvable.
const LEAST_PRECISION: f64 = 0.02;

#[derive(Clone)]
pub struct StandIns {
    values: DVector<f64>,
    precisions: DVector<f64>,
}

impl StandIns {
    /// A first guess: the middle of each reading's bounds, or a little past the one that it has.
    pub fn guess(readings: &[Reading]) -> Self {
        let guess = |Reading { within, .. }: &Reading| match within.end - within.start {
            ..2.0 => within.start.midpoint(within.end),
            _ if within.end.abs() < within.start.abs() => within.end - 0.7,
            _ => within.start + 0.7,
        };
        let values = DVector::from_iterator(readings.len(), readings.iter().map(guess));
        Self { values, precisions: DVector::from_element(readings.len(), 2.0) }
    }
}

pub struct Fit {
    pub stand_ins: StandIns,
    /// The inverse of the stand-ins' covariance.
    pub inverse: DMatrix<f64>,
    pub pulls: DVector<f64>,
    /// The logarithm of the chance of all the readings under this model.
    pub evidence: f64,
}

/// `prior` is the covariance of the readings' sums.
pub fn propagate(
    prior: &DMatrix<f64>,
    readings: &[Reading],
    noise: f64,
    wild_share: f64,
    from: &StandIns,
    sweeps: usize,
) -> Option<Fit> {
    let (mut stand_ins, mut fit) = (from.clone(), None);
    for _ in 0..sweeps {
        let StandIns { values, precisions } = &mut stand_ins;
        let factor = (prior + DMatrix::from_diagonal(&precisions.map(f64::recip))).cholesky()?;
        let inverse = factor.inverse();
        let pulls = &inverse * &*values;
        let mut evidence = -0.5 * (values.dot(&pulls) + factor.ln_determinant());
        for (at, reading) in readings.iter().enumerate() {
            // What the other readings say of this one's sum.
            let (with_stand_in, miss) = (inverse[(at, at)].recip(), pulls[at] / inverse[(at, at)]);
            let (mean, variance) = (values[at] - miss, (with_stand_in - precisions[at].recip()).max(1e-9));
            let (chance, slope, bend) = chance_of(reading, mean, variance, noise, wild_share);
            evidence += libm::log(chance) + 0.5 * (miss * miss / with_stand_in + libm::log(with_stand_in));

            let precision = (-bend / (1.0 + variance * bend).max(1e-6)).max(LEAST_PRECISION);
            let weighted = precision * (mean + slope * variance) + slope;
            let weighted = DAMPING * weighted + (1.0 - DAMPING) * precisions[at] * values[at];
            precisions[at] += DAMPING * (precision - precisions[at]);
            values[at] = weighted / precisions[at];
        }
        fit = Some((inverse, pulls, evidence));
    }
    let (inverse, pulls, evidence) = fit.filter(|fit| fit.2.is_finite())?;
    Some(Fit { stand_ins, inverse, pulls, evidence })
}

/// The chance of a reading whose sum is thought to be about `mean`, and the first two derivatives of its logarithm.
fn chance_of(reading: &Reading, mean: f64, variance: f64, noise: f64, wild_share: f64) -> (f64, f64, f64) {
    let spread = (variance + power(noise * reading.noise, 2)).sqrt();
    let (low, high) = ((reading.within.start - mean) / spread, (reading.within.end - mean) / spread);
    let sober = 1.0 - wild_share;
    let chance = (sober * (share_below(high) - share_below(low)) + wild_share / reading.answers).max(1e-12);
    let slope = sober * (density(low) - density(high)) / spread / chance;
    let bend =
        sober * (low * density(low) - high * density(high)) / power(spread, 2) / chance - slope * slope;
    (chance, slope, bend)
}
