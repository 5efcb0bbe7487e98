//! What the weights do to each metric, in broad strokes: a line and a bend for each weight, of which few count.
//!
//! Every run tells of every metric, and a metric follows the weights more simply than the stars do. So a few dozen runs
//! show where to look, long before the stars of neighbouring sets could.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};

use super::{Aspect, Features, Taste, mean_and_spread};
use crate::base::maths::power;
use crate::tuning::search::{Pool, Space};

/// The share of a metric's variance that is taken to be luck, and how many runs that guess counts as.
const USUAL_LUCK: (f64, f64) = (0.5, 4.0);
/// A weight's relevance to the other metrics, and that of any weight, count as this many fitted slopes.
const GUESSES: (f64, f64) = (0.7, 0.15);
/// How large a bend is likely to be, beside a line.
const BEND: f64 = 0.5;
const PASSES: usize = 5;
/// A set counts as no more runs than this, or the leaders would bend the whole trend their way.
const MOST_RUNS: f64 = 4.0;
/// Terms are worked out for this many means of a metric, and read off between those.
const STEPS: usize = 48;
/// Equally likely draws of a run's luck, in standard deviations.
const LUCKS: [f64; 8] = [-1.66, -0.96, -0.53, -0.17, 0.17, 0.53, 0.96, 1.66];

pub struct Trend {
    /// The places of the tunables that matter.
    moving: Vec<usize>,
    lines: Vec<Line>,
    rows: usize,
}

/// One metric's, in its standard deviations.
struct Line {
    rows: Range<usize>,
    slopes: DVector<f64>,
    covariance: DMatrix<f64>,
    /// Its least and most in any run.
    span: Range<f64>,
    /// A column for each step of the span: the terms that are expected if that is the mean.
    terms: DMatrix<f64>,
    stars: DVector<f64>,
}

/// A Bayesian regression of one metric.
struct Fit<'a> {
    aspect: &'a Aspect,
    span: Range<f64>,
    runs: f64,
    squares: f64,
    products: DVector<f64>,
    normal: DMatrix<f64>,
    /// The prior variance of each weight's slope.
    relevances: DVector<f64>,
    luck: f64,
    slopes: DVector<f64>,
    covariance: DMatrix<f64>,
}

impl Trend {
    pub fn fit(features: &Features<'_>, taste: &Taste, space: &Space, pool: &Pool) -> Self {
        let moving: Vec<usize> = (0..space.tunables.len()).filter(|&at| pool.matters[at]).collect();
        let mut trend = Self { moving, lines: Vec::new(), rows: features.rows() };
        let sets: Vec<_> = pool.sets.iter().map(|set| set.weights.clone()).collect();
        let strokes = trend.strokes(&space.places(&sets));
        let varied = features.aspects.iter().filter(|aspect| aspect.spread > 0.0);
        let mut fits: Vec<_> = varied.map(|aspect| Fit::new(features, aspect, pool, &strokes)).collect();
        for _ in 0..PASSES {
            // A weight that moves one metric is likely to move others.
            let sum = fits.iter().fold(DVector::zeros(trend.moving.len()), |sum, fit| sum + &fit.relevances);
            let shared = sum / fits.len() as f64;
            for fit in &mut fits {
                fit.improve(&shared);
            }
        }
        trend.lines = fits.into_iter().map(|fit| fit.into_line(features, taste)).collect();
        trend
    }

    /// For each column of places, the terms that its runs are expected to have, and the standard deviation of their stars.
    pub fn forecast(&self, places: &DMatrix<f64>) -> (DMatrix<f64>, Vec<f64>) {
        let strokes = self.strokes(places);
        let mut terms = DMatrix::zeros(self.rows, places.ncols());
        let mut variances = vec![0.0; places.ncols()];
        for line in &self.lines {
            let means = strokes.tr_mul(&line.slopes);
            let unsure = (&line.covariance * &strokes).component_mul(&strokes).row_sum();
            for (at, mut column) in terms.column_iter_mut().enumerate() {
                let mut stars = [0.0; 2];
                for (sign, stars) in [-1.0, 1.0].into_iter().zip(&mut stars) {
                    for (step, share) in line.steps_about(means[at] + sign * unsure[at].max(0.0).sqrt()) {
                        column.rows_range_mut(line.rows.clone()).axpy(
                            0.5 * share,
                            &line.terms.column(step),
                            1.0,
                        );
                        *stars += share * line.stars[step];
                    }
                }
                variances[at] += power(0.5 * (stars[1] - stars[0]), 2);
            }
        }
        (terms, variances.into_iter().map(f64::sqrt).collect())
    }

    /// For each column of places, how far an aspect is expected to be above its mean.
    pub fn amounts(&self, aspect: &Aspect, places: &DMatrix<f64>) -> Option<DVector<f64>> {
        let line = self.lines.iter().find(|line| line.rows == aspect.rows)?;
        Some(self.strokes(places).tr_mul(&line.slopes) * aspect.spread)
    }

    /// A constant, and then each weight's line and bend, which are uncorrelated over its range.
    fn strokes(&self, places: &DMatrix<f64>) -> DMatrix<f64> {
        DMatrix::from_fn(1 + 2 * self.moving.len(), places.ncols(), |row, set| {
            let Some(stroke) = row.checked_sub(1) else { return 1.0 };
            let along = 2.0 * places[(self.moving[stroke / 2], set)] - 1.0;
            if stroke.is_multiple_of(2) {
                3_f64.sqrt() * along
            } else {
                BEND * 1.25_f64.sqrt() * (3.0 * along * along - 1.0)
            }
        })
    }
}

impl Line {
    /// The two steps about a mean, each with its share.
    fn steps_about(&self, mean: f64) -> [(usize, f64); 2] {
        let along =
            ((mean - self.span.start) / (self.span.end - self.span.start)).clamp(0.0, 1.0) * STEPS as f64;
        let step = (along as usize).min(STEPS - 1);
        [(step, 1.0 - (along - step as f64)), (step + 1, along - step as f64)]
    }
}

impl<'a> Fit<'a> {
    fn new(features: &Features<'_>, aspect: &'a Aspect, pool: &Pool, strokes: &DMatrix<f64>) -> Self {
        let (mut counts, mut sums) = (Vec::new(), Vec::new());
        let (mut span, mut squares) = (-0.5_f64..0.5_f64, 0.0);
        for set in &pool.sets {
            let mut amounts = set.amounts(&aspect.name);
            for amount in &mut amounts {
                *amount = aspect.deviations(features.model, *amount);
                span = span.start.min(*amount)..span.end.max(*amount);
            }
            let ((mean, spread), count) = (mean_and_spread(&amounts), (amounts.len() as f64).min(MOST_RUNS));
            squares += count * (mean * mean + spread * spread);
            counts.push(count);
            sums.push(count * mean);
        }
        let (size, weights) = (strokes.nrows(), strokes.nrows() / 2);
        Self {
            aspect,
            span,
            runs: counts.iter().sum(),
            squares,
            products: strokes * DVector::from_vec(sums),
            normal: strokes.map_with_location(|_, set, stroke| stroke * counts[set]) * strokes.transpose(),
            relevances: DVector::from_element(weights, (1.0 - USUAL_LUCK.0) / weights as f64),
            luck: USUAL_LUCK.0,
            slopes: DVector::zeros(size),
            covariance: DMatrix::zeros(size, size),
        }
    }

    /// Fits the slopes, and then the relevances and the luck to those, by MacKay's rule.
    fn improve(&mut self, shared: &DVector<f64>) {
        let size = self.slopes.len();
        let prior =
            DVector::from_fn(size, |row, _| if row == 0 { 1.0 } else { self.relevances[(row - 1) / 2] });
        let precision = &self.normal / self.luck + DMatrix::from_diagonal(&prior.map(f64::recip));
        let Some(factor) = precision.cholesky() else { return };
        self.covariance = factor.inverse();
        self.slopes = &self.covariance * &self.products / self.luck;

        let fitted = DVector::from_fn(size, |row, _| 1.0 - self.covariance[(row, row)] / prior[row]);
        let usual = (1.0 - USUAL_LUCK.0) / shared.len() as f64;
        for (at, relevance) in self.relevances.iter_mut().enumerate() {
            let squares = self.slopes.rows(1 + 2 * at, 2).norm_squared();
            let guess = GUESSES.0 * shared[at] + GUESSES.1 * usual;
            *relevance = (squares + guess) / (fitted.rows(1 + 2 * at, 2).sum() + GUESSES.0 + GUESSES.1);
        }
        let explained =
            2.0 * self.slopes.dot(&self.products) - self.slopes.dot(&(&self.normal * &self.slopes));
        let left = (self.squares - explained).max(0.0) + USUAL_LUCK.0 * USUAL_LUCK.1;
        self.luck = left / ((self.runs - fitted.sum()).max(0.0) + USUAL_LUCK.1);
    }

    fn into_line(self, features: &Features<'_>, taste: &Taste) -> Line {
        let Self { aspect, span, slopes, covariance, .. } = self;
        let mut terms = DMatrix::zeros(aspect.rows.len(), STEPS + 1);
        for (step, mut column) in terms.column_iter_mut().enumerate() {
            let mean = span.start + (span.end - span.start) * step as f64 / STEPS as f64;
            for luck in LUCKS {
                let deviations = (mean + luck * self.luck.sqrt()).clamp(span.start, span.end);
                let own = aspect.terms(features.model, aspect.mean + aspect.spread * deviations);
                column.axpy(1.0 / LUCKS.len() as f64, &own, 1.0);
            }
        }
        let stars = terms.tr_mul(&taste.mean.rows_range(aspect.rows.clone()));
        Line { rows: aspect.rows.clone(), slopes, covariance, span, terms, stars }
    }
}
