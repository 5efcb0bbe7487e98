//! How the expected stars go with each weight across the whole pool: a parabola for each, summed.
//!
//! A few runs say little of one set, but the pool's thousands say a good deal about which way to move.

use nalgebra::{DMatrix, DVector};

use super::policy::Move;
use super::pool::Pool;
use super::space::Space;

/// Keeps the fit solvable when a value has never moved. It weighs as much as half a run.
const RIDGE: f64 = 0.5;
/// Sets differ in ways that parabolas miss, so however often one is played it counts as no more runs than this.
const MOST_RUNS_COUNTED: f64 = 12.0;

pub struct Trend {
    /// For each tunable, those of its shift and of that squared. The constant is last.
    coefficients: DVector<f64>,
    covariance: DMatrix<f64>,
    /// What it says of each of the pool's sets.
    pub fitted: DVector<f64>,
}

impl Trend {
    pub fn fit(space: &Space, pool: &Pool, stars: &DVector<f64>) -> Self {
        let size = 2 * space.tunables.len() + 1;
        let terms = pool.sets.iter().flat_map(|set| {
            let shifts =
                space.tunables.iter().zip(&set.weights).map(|(tunable, &value)| tunable.shift(value));
            shifts.flat_map(|shift| [shift, shift * shift]).chain([1.0])
        });
        let terms = DMatrix::from_iterator(size, pool.sets.len(), terms);
        let counted = pool.sets.iter().map(|set| set.runs.len() as f64);
        let counted = counted.map(|runs| runs * MOST_RUNS_COUNTED / (runs + MOST_RUNS_COUNTED));
        let counted = DVector::from_iterator(pool.sets.len(), counted);
        let mut weighted = terms.clone();
        weighted.column_iter_mut().zip(&counted).for_each(|(mut column, &runs)| column *= runs);

        let normal = &weighted * terms.transpose() + DMatrix::from_diagonal_element(size, size, RIDGE);
        let inverse = normal.cholesky().expect("the ridge makes it positive definite").inverse();
        let level = stars.mean();
        let coefficients = &inverse * (weighted * stars.add_scalar(-level));
        let fitted = terms.tr_mul(&coefficients).add_scalar(level);
        let freedom = pool.sets.len().saturating_sub(size).max(1) as f64;
        let scatter = (stars - &fitted).map(|miss| miss * miss).dot(&counted) / freedom;
        Self { coefficients, covariance: inverse * scatter, fitted }
    }

    /// What comes of moving one tunable this share of its range from its hand-set value.
    pub fn of_move(&self, tunable: usize, shift: f64) -> Move {
        let terms = [(2 * tunable, shift), (2 * tunable + 1, shift * shift)];
        let gain = terms.iter().map(|&(at, term)| self.coefficients[at] * term).sum();
        let pairs = terms.iter().flat_map(|a| terms.iter().map(move |b| (a, b)));
        let variance: f64 = pairs.map(|(a, b)| self.covariance[(a.0, b.0)] * a.1 * b.1).sum();
        Move { gain, doubt: variance.max(0.0).sqrt(), distance: shift.abs() }
    }
}
