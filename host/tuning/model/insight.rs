//! What further scores are worth: how much better a choice they would allow among the sets that might be best.

use nalgebra::{DMatrix, DVector};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::readings::bounds;
use super::{Taste, density, share_below};
use crate::base::maths::normal;
use crate::tuning::policy::Model;

const DRAWS: usize = 400;

/// The sets that might be best.
pub struct Contest<'a> {
    pub taste: &'a Taste,
    /// A column for each.
    pub terms: DMatrix<f64>,
    /// How good each is thought to be, in stars.
    pub worths: DVector<f64>,
}

impl Contest<'_> {
    /// For each column, the stars that the best set is expected to gain if a run like that is scored.
    pub fn insights(&self, model: &Model, runs: &DMatrix<f64>) -> Vec<f64> {
        let shared = self.terms.tr_mul(&self.taste.covariance) * runs;
        let (stars, doubts, best) = (self.taste.stars(runs), self.taste.doubts(runs), self.worths.max());
        let insight = |at: usize| {
            let spread = libm::hypot(doubts[at], self.taste.noise).max(1e-9);
            let each = [1.0, 2.0, 3.0, 4.0, 5.0].map(|score| {
                let within = bounds(model, score);
                let (low, high) = ((within.start - stars[at]) / spread, (within.end - stars[at]) / spread);
                let (chance, surprise) = (share_below(high) - share_below(low), density(low) - density(high));
                let after = self.worths.iter().zip(shared.column(at));
                after
                    .map(|(worth, shared)| chance * (worth - best) + shared / spread * surprise)
                    .fold(f64::MIN, f64::max)
            });
            each.iter().sum::<f64>().max(0.0)
        };
        (0..runs.ncols()).map(insight).collect()
    }

    /// The stars that it would be expected to gain from knowing the designer's taste exactly. None are given above 5.
    pub fn room(&self) -> f64 {
        let count = self.worths.len();
        let covariance = self.terms.tr_mul(&self.taste.covariance) * &self.terms;
        let Some(factor) = (covariance + DMatrix::from_diagonal_element(count, count, 1e-6)).cholesky()
        else {
            return f64::MAX;
        };
        let (mut random, held) = (Pcg64Mcg::seed_from_u64(0), self.worths.imax());
        let draws = factor.l() * DMatrix::from_fn(count, DRAWS, |_, _| normal(&mut random));
        let known = draws.column_iter().map(|draw| (draw + &self.worths).map(|worth| worth.min(5.0)));
        let gains = known.map(|worths| worths.max() - worths[held]);
        gains.sum::<f64>() / DRAWS as f64
    }
}
