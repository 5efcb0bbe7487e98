//! Describes runs by the terms of the taste model: a constant, a curve for each metric, a share for each activity, and
//! a shift for each weight.

use std::ops::Range;

use indexmap::IndexSet;
use nalgebra::{DMatrix, DVector};

use super::mean_and_spread;
use crate::base::maths::power;
use crate::runtime::record::Metrics;
use crate::tuning::policy::Model;
use crate::tuning::search::{Pool, Space};
use crate::tuning::{Goal, Judgement};

/// The standard deviation of a value that is spread evenly from 0 to 1.
const EVEN_SPREAD: f64 = 0.288_675;

/// Whether a name is of the time spent on a plan or an Act.
pub fn is_activity(name: &str) -> bool {
    name.starts_with("plan:") || name.starts_with("act:")
}

/// A run's amount of something. A run that tells of some activities spent no time on the others.
pub fn measure(metrics: &Metrics, name: &str) -> Option<f64> {
    let none_spent = || (is_activity(name) && metrics.keys().any(|name| is_activity(name))).then_some(0.0);
    metrics.get(name).copied().filter(|value| value.is_finite()).or_else(none_spent)
}

/// A metric or an activity, and what is usual for it.
pub struct Aspect {
    pub name: String,
    pub rows: Range<usize>,
    pub mean: f64,
    pub spread: f64,
    /// Nearly all runs lie between these.
    pub usual: Range<f64>,
    /// The mean of each of its terms. These are taken off, so that a run that lacks it can have zeros.
    centre: Vec<f64>,
}

pub struct Features<'a> {
    model: &'a Model,
    space: &'a Space,
    matters: Vec<bool>,
    /// The mind's metrics, and whatever else the designer has named or has scored a stretch of.
    pub aspects: Vec<Aspect>,
    pub weight_rows: Range<usize>,
}

impl<'a> Features<'a> {
    pub fn new(model: &'a Model, goal: &Goal, space: &'a Space, pool: &Pool) -> Self {
        let mut names: IndexSet<&String> = space.metrics.iter().collect();
        for judgement in goal.judgements() {
            match judgement {
                Judgement::Wish { metric, .. } => names.extend([metric]),
                Judgement::Stretch { seen, .. } => {
                    names.extend(seen.metrics.keys().filter(|it| is_activity(it)))
                }
                _ => {}
            }
        }
        let (mut aspects, mut next_row) = (Vec::new(), 1);
        for name in names {
            let mut values = pool.surveyed_amounts(name);
            values.sort_by(f64::total_cmp);
            let (mean, spread) = mean_and_spread(&values);
            let within =
                |share: f64| values.get((values.len() as f64 * share) as usize).map_or(0.0, |it| *it);
            let (name, usual) = (name.clone(), within(0.02)..within(0.98));
            let mut aspect = Aspect { name, rows: 0..0, mean, spread, usual, centre: Vec::new() };
            let mut centre = vec![0.0; terms(model, &aspect, mean).len()];
            for &value in &values {
                let each = centre.iter_mut().zip(terms(model, &aspect, value));
                each.for_each(|(sum, term)| *sum += term / values.len() as f64);
            }
            (aspect.rows, aspect.centre) = (next_row..next_row + centre.len(), centre);
            next_row = aspect.rows.end;
            aspects.push(aspect);
        }
        let weight_rows = next_row..next_row + space.tunables.len();
        Self { model, space, matters: pool.matters.clone(), aspects, weight_rows }
    }

    pub fn rows(&self) -> usize {
        self.weight_rows.end
    }

    pub fn aspect(&self, name: &str) -> Option<&Aspect> {
        self.aspects.iter().find(|aspect| aspect.name == name)
    }

    pub fn of(&self, weights: &[f64], metrics: &Metrics) -> DVector<f64> {
        let mut column = DVector::zeros(self.rows());
        column[0] = 1.0;
        for aspect in &self.aspects {
            if let Some(it) = measure(metrics, &aspect.name) {
                self.write_amount(&mut column, aspect, it);
            }
        }
        self.write_weights(column.as_mut_slice(), weights);
        column
    }

    /// The terms of one aspect alone.
    pub fn of_amount(&self, aspect: &Aspect, amount: f64) -> DVector<f64> {
        let mut column = DVector::zeros(self.rows());
        self.write_amount(&mut column, aspect, amount);
        column
    }

    pub fn write_weights(&self, column: &mut [f64], weights: &[f64]) {
        for (at, tunable) in self.space.tunables.iter().enumerate() {
            let shift = if self.matters[at] { tunable.shift(weights[at]) } else { 0.0 };
            column[self.weight_rows.start + at] = shift / EVEN_SPREAD;
        }
    }

    /// Puts columns side by side. There may be none.
    pub fn gather(&self, columns: impl IntoIterator<Item = DVector<f64>>) -> DMatrix<f64> {
        let terms: Vec<f64> = columns.into_iter().flat_map(|column| Vec::from(column.data)).collect();
        DMatrix::from_vec(self.rows(), terms.len() / self.rows(), terms)
    }

    fn write_amount(&self, column: &mut DVector<f64>, aspect: &Aspect, amount: f64) {
        for ((row, term), centre) in
            aspect.rows.clone().zip(terms(self.model, aspect, amount)).zip(&aspect.centre)
        {
            column[row] = term - centre;
        }
    }
}

/// A stretch is often all one activity, which no whole run is, so an activity gets a straight line and no curve.
fn terms(model: &Model, aspect: &Aspect, amount: f64) -> Vec<f64> {
    if is_activity(&aspect.name) {
        return vec![amount];
    }
    let deviations = if aspect.spread > 0.0 { (amount - aspect.mean) / aspect.spread } else { 0.0 };
    let at = deviations.clamp(-model.clip, model.clip);
    let bump = |centre: &f64| model.bump_scale * libm::exp(-0.5 * power((at - centre) / model.bump_width, 2));
    let bumps = model.bumps_at.iter().map(bump);
    [model.linear_scale * at, model.quadratic_scale * at * at].into_iter().chain(bumps).collect()
}
