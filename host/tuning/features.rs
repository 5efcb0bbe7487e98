//! Describes runs by the terms of the taste model. Each term is scaled so that its coefficient's prior is N(0, 1).

use nalgebra::DMatrix;

use super::policy::Model;
use super::pool::Pool;
use super::space::{Measures, Space};

/// The standard deviation of a value that is spread evenly from 0 to 1.
const EVEN_SPREAD: f64 = 0.288_675;

/// What is usual for one metric.
struct Usual {
    mean: f64,
    spread: f64,
    /// The mean of each of its terms. These are taken off, so that a run that lacks the metric can have zeros.
    terms: Vec<f64>,
}

pub struct Features<'a> {
    model: &'a Model,
    space: &'a Space,
    matters: &'a [bool],
    usual: Vec<Usual>,
}

impl<'a> Features<'a> {
    pub fn new(model: &'a Model, space: &'a Space, pool: &'a Pool) -> Self {
        let usual = |metric: usize| {
            let runs = pool.sets[..pool.surveyed].iter().flat_map(|set| &set.runs);
            let values: Vec<f64> = runs.filter_map(|run| run[metric]).collect();
            let count = values.len().max(1) as f64;
            let mean = values.iter().sum::<f64>() / count;
            let spread = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
            // Rounding gives even a constant a little spread.
            let spread = if spread > 1e-9 * mean.abs() { spread } else { f64::INFINITY };
            let mut terms = vec![0.0; 2 + model.bumps_at.len()];
            for value in values {
                let curve = curve(model, (value - mean) / spread);
                terms.iter_mut().zip(curve).for_each(|(sum, term)| *sum += term / count);
            }
            Usual { mean, spread, terms }
        };
        Self { model, space, matters: &pool.matters, usual: (0..space.metrics.len()).map(usual).collect() }
    }

    /// A column for each run.
    pub fn of<'b>(&self, runs: impl IntoIterator<Item = (&'b [f64], &'b Measures)>) -> DMatrix<f64> {
        let mut terms = Vec::new();
        for (weights, measures) in runs {
            terms.push(self.model.usual_scale);
            for (usual, value) in self.usual.iter().zip(measures) {
                match value {
                    Some(value) => {
                        let curve = curve(self.model, (value - usual.mean) / usual.spread);
                        terms.extend(curve.zip(&usual.terms).map(|(term, usual)| term - usual));
                    }
                    None => terms.extend(usual.terms.iter().map(|_| 0.0)),
                }
            }
            for ((tunable, &value), &matters) in self.space.tunables.iter().zip(weights).zip(self.matters) {
                let shift = if matters { tunable.shift(value) } else { 0.0 };
                terms.push(self.model.weight_scale * shift / EVEN_SPREAD);
            }
        }
        let rows = 1 + self.usual.iter().map(|usual| usual.terms.len()).sum::<usize>() + self.matters.len();
        DMatrix::from_vec(rows, terms.len() / rows, terms)
    }
}

/// The terms for a metric that is this many standard deviations above its mean.
fn curve(model: &Model, deviations: f64) -> impl Iterator<Item = f64> {
    let at = deviations.clamp(-model.clip, model.clip);
    let bump =
        move |centre: &f64| model.bump_scale * (-0.5 * ((at - centre) / model.bump_width).powi(2)).exp();
    [model.linear_scale * at, model.quadratic_scale * at * at]
        .into_iter()
        .chain(model.bumps_at.iter().map(bump))
}
