//! What further scores are worth: how much better a choice they would allow among the sets that might be best.

use std::collections::BTreeSet;

use nalgebra::{DMatrix, DVector};

use super::Taste;
use super::readings::bounds;
use crate::tuning::policy::Model;

/// Scales a logistic curve to lie nearest to the normal distribution's.
const LOGISTIC: f64 = 1.702;
/// A score that is less likely than this counts for less as news, since a slip would explain it as well.
const RARE: f64 = 0.03;

/// The sets that might be best.
pub struct Contest<'a> {
    taste: &'a Taste,
    /// How good each is thought to be, in stars.
    pub worths: DVector<f64>,
    /// A column for the best set, and for each that some taste would put first: its worth by each taste.
    rivals: DMatrix<f64>,
}

impl<'a> Contest<'a> {
    /// `terms` has a column for each set.
    pub fn new(taste: &'a Taste, terms: &DMatrix<f64>, worths: DVector<f64>) -> Self {
        let each = (&taste.departures * terms).map_with_location(|_, set, it| (worths[set] + it).min(5.0));
        let firsts: BTreeSet<usize> = each.row_iter().map(|row| row.transpose().imax()).collect();
        let rivals: Vec<usize> = [worths.imax()].into_iter().chain(firsts).collect();
        Self { taste, rivals: each.select_columns(&rivals), worths }
    }

    /// For each column, what would come of scoring a run like that: the stars that the best set is expected to gain, and
    /// how much the tastes differ on what the score will be.
    pub fn insights(&self, model: &Model, runs: &DMatrix<f64>) -> (Vec<f64>, Vec<f64>) {
        let likings = self.taste.each(runs);
        let steepness = LOGISTIC / self.taste.noise.max(1e-9);
        let by_rival = self.rivals.transpose() / self.rivals.nrows() as f64;
        let mut gains = vec![-by_rival.column_sum().max(); runs.ncols()];
        let mut news = vec![0.0; runs.ncols()];
        let mut lower = DMatrix::zeros(likings.nrows(), likings.ncols());
        for score in [1.0, 2.0, 3.0, 4.0, 5.0] {
            let end = bounds(model, score).end;
            let up_to = likings.map(|liking| 1.0 / (1.0 + libm::exp(steepness * (liking - end))));
            let chances = &up_to - lower;
            let after = &by_rival * &chances;
            for (run, chances) in chances.column_iter().enumerate() {
                gains[run] += after.column(run).max();
                news[run] += chances.variance() / (chances.mean() + RARE);
            }
            lower = up_to;
        }
        (gains, news)
    }

    /// The stars that it would be expected to gain from knowing the designer's taste exactly. None are given above 5.
    pub fn room(&self) -> f64 {
        self.rivals.row_iter().map(|row| row.max() - row[0]).sum::<f64>() / self.rivals.nrows() as f64
    }
}
