//! Bayesian linear regression from a run's features to its stars.
//!
//! A score is not a Gaussian reading: 1 and 5 are open-ended, and now and then one is a slip. Expectation propagation
//! stands in for each with the Gaussian reading that moves the posterior as the score itself would.

use nalgebra::{DMatrix, DVector};

use super::policy::{Model, flaw};
use crate::Result;

const SWEEPS: usize = 16;
/// The share of the way that a stand-in moves in a sweep. All move at once, so a whole step would overshoot.
const DAMPING: f64 = 0.5;
/// A score that is hardly believed still has to leave the system solvable.
const LEAST_PRECISION: f64 = 0.02;

pub struct Taste {
    /// The features of the scored runs, one in each row.
    scored: DMatrix<f64>,
    /// The inverse of the stand-ins' covariance.
    inverse: DMatrix<f64>,
    coefficients: DVector<f64>,
    usual_stars: f64,
}

impl Taste {
    /// Of the model's noise levels, takes the one under which each score is best foretold by the others.
    pub fn fit(model: &Model, features: &DMatrix<f64>, stars: &[f64]) -> Result<Self> {
        let scored = features.transpose();
        let prior = &scored * features;
        let fits = model.noise_stars.iter().filter_map(|&noise| propagate(model, &prior, stars, noise));
        let fit = fits
            .filter(|fit| fit.log_chance.is_finite())
            .max_by(|a, b| a.log_chance.total_cmp(&b.log_chance));
        let fit =
            fit.ok_or_else(|| flaw("the scales in `taste_model` are too extreme to fit the scores with"))?;
        Ok(Self {
            coefficients: features * fit.pulls,
            inverse: fit.inverse,
            scored,
            usual_stars: model.usual_stars,
        })
    }

    /// The stars expected for each column.
    pub fn stars(&self, features: &DMatrix<f64>) -> DVector<f64> {
        features.tr_mul(&self.coefficients).add_scalar(self.usual_stars)
    }

    /// The standard deviation of each of those.
    pub fn doubts(&self, features: &DMatrix<f64>) -> Vec<f64> {
        let shared = &self.scored * features;
        let solved = &self.inverse * &shared;
        let variance = |at| features.column(at).norm_squared() - shared.column(at).dot(&solved.column(at));
        (0..features.ncols()).map(|at| variance(at).max(0.0).sqrt()).collect()
    }
}

struct Fit {
    inverse: DMatrix<f64>,
    pulls: DVector<f64>,
    /// Summed over the scores, each given the others.
    log_chance: f64,
}

fn propagate(model: &Model, prior: &DMatrix<f64>, stars: &[f64], noise: f64) -> Option<Fit> {
    let mut readings =
        DVector::from_iterator(stars.len(), stars.iter().map(|stars| stars - model.usual_stars));
    let mut precisions = DVector::from_element(stars.len(), noise.powi(-2));
    let mut fit = None;
    for _ in 0..SWEEPS {
        let inverse = (prior + DMatrix::from_diagonal(&precisions.map(f64::recip))).cholesky()?.inverse();
        let (pulls, mut log_chance) = (&inverse * &readings, 0.0);
        for (at, &given) in stars.iter().enumerate() {
            // What the other scores say of this run, and then what they say together with its own.
            let mean = readings[at] - pulls[at] / inverse[(at, at)];
            let variance = (inverse[(at, at)].recip() - precisions[at].recip()).max(1e-6);
            let chance = |liking: f64| chance_of(given, model.usual_stars + liking, noise, model.wild_share);
            let (total, new_mean, new_variance) = moments(mean, variance, chance);
            log_chance += total.ln();

            let precision = (new_variance.recip() - variance.recip()).max(LEAST_PRECISION);
            let weighted = new_mean * precision + (new_mean - mean) / variance;
            let weighted = DAMPING * weighted + (1.0 - DAMPING) * precisions[at] * readings[at];
            precisions[at] += DAMPING * (precision - precisions[at]);
            readings[at] = weighted / precisions[at];
        }
        fit = Some(Fit { inverse, pulls, log_chance });
    }
    fit
}

/// The chance of a score from a designer who likes the run this much, give or take the noise, and rounds.
fn chance_of(stars: f64, liking: f64, noise: f64, wild_share: f64) -> f64 {
    // A logistic curve whose standard deviation is the noise.
    let steepness = std::f64::consts::PI / (3_f64.sqrt() * noise);
    let below = |edge: f64| 1.0 / (1.0 + (steepness * (liking - edge)).exp());
    let top = if stars >= 5.0 { 1.0 } else { below(stars + 0.5) };
    let bottom = if stars <= 1.0 { 0.0 } else { below(stars - 0.5) };
    ((1.0 - wild_share) * (top - bottom) + wild_share / 5.0).max(1e-12)
}

/// The total, mean and variance of a Gaussian times a likelihood, by quadrature.
fn moments(mean: f64, variance: f64, likelihood: impl Fn(f64) -> f64) -> (f64, f64, f64) {
    const STEP: f64 = 0.05;
    let (spread, mut total, mut first, mut second) = (variance.sqrt(), 0.0, 0.0, 0.0);
    for deviations in (-120..=120).map(|step| f64::from(step) * STEP) {
        let density = (-0.5 * deviations * deviations).exp() / std::f64::consts::TAU.sqrt();
        let mass = STEP * density * likelihood(mean + spread * deviations);
        (total, first, second) =
            (total + mass, first + mass * deviations, second + mass * deviations.powi(2));
    }
    let shift = first / total;
    (total, mean + spread * shift, variance * (second / total - shift * shift).max(1e-6))
}
