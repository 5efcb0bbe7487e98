//! Describes runs by the terms of the taste model: a constant, many curves for each metric, a share for each activity,
//! and a shift for each weight.

use std::ops::Range;

use indexmap::IndexSet;
use nalgebra::{DMatrix, DVector};

use super::mean_and_spread;
use crate::base::maths::power;
use crate::runtime::record::Metrics;
use crate::tuning::policy::{Form, Model, Shape};
use crate::tuning::search::{Pool, Space};
use crate::tuning::{Goal, Judgement};

/// The standard deviation of a value that is spread evenly from 0 to 1.
pub const EVEN_SPREAD: f64 = 0.288_675;
/// Peaks and steps are tried this many standard deviations beyond the amounts that are usual.
const REACH: f64 = 0.4;

/// Whether a name is of the time spent on a plan or an Act.
pub fn is_activity(name: &str) -> bool {
    name.starts_with("plan:") || name.starts_with("act:")
}

/// A run's amount of something. A run that tells of some activities spent no time on the others.
pub fn measure(metrics: &Metrics, name: &str) -> Option<f64> {
    let none_spent = || (is_activity(name) && metrics.keys().any(|name| is_activity(name))).then_some(0.0);
    metrics.get(name).copied().filter(|value| value.is_finite()).or_else(none_spent)
}

/// One way in which stars might follow a metric. It spans about 1 over the usual runs.
pub struct Curve {
    pub row: usize,
    form: Form,
    /// In standard deviations from the mean.
    at: f64,
    width: f64,
    /// Among the metric's curves.
    pub chance: f64,
    /// The chance that its high side is the liked one.
    pub liked: f64,
    /// How far its mean is above the middle of its span.
    pub lift: f64,
}

impl Curve {
    fn height(&self, deviations: f64) -> f64 {
        let along = (deviations - self.at) / self.width;
        match self.form {
            Form::Line => 0.5 + along,
            Form::Peak => libm::exp(-0.5 * along * along),
            Form::Step => 1.0 / (1.0 + libm::exp(-along)),
        }
    }
}

/// A metric or an activity, and what is usual for it.
pub struct Aspect {
    pub name: String,
    pub rows: Range<usize>,
    pub mean: f64,
    pub spread: f64,
    /// Nearly all runs lie between these.
    pub usual: Range<f64>,
    /// Its last rows. Those before them add up to any smooth curve.
    pub curves: Vec<Curve>,
    /// The mean of each of its terms. These are taken off, so that a run that lacks it can have zeros.
    centre: Vec<f64>,
}

impl Aspect {
    fn new(model: &Model, name: &str, mut amounts: Vec<f64>, first_row: usize) -> Self {
        amounts.sort_by(f64::total_cmp);
        let (mean, spread) = mean_and_spread(&amounts);
        let within = |share: f64| amounts.get((amounts.len() as f64 * share) as usize).map_or(0.0, |it| *it);
        let usual = within(0.02)..within(0.98);
        let mut aspect = Self {
            name: name.into(),
            rows: 0..0,
            mean,
            spread,
            usual,
            curves: Vec::new(),
            centre: Vec::new(),
        };
        let smooth_rows = aspect.uncentred(model, mean).len();
        if spread > 0.0 && !is_activity(name) {
            for shape in &model.shapes {
                aspect.add_curves(model, shape, first_row + smooth_rows);
            }
        }

        let mut centre = vec![0.0; smooth_rows + aspect.curves.len()];
        for &amount in &amounts {
            for (sum, term) in centre.iter_mut().zip(aspect.uncentred(model, amount)) {
                *sum += term / amounts.len() as f64;
            }
        }
        for curve in &mut aspect.curves {
            curve.lift = centre[curve.row - first_row] - 0.5;
        }
        Self { rows: first_row..first_row + centre.len(), centre, ..aspect }
    }

    fn add_curves(&mut self, model: &Model, shape: &Shape, first_row: usize) {
        let low = self.deviations(model, self.usual.start).min(-REACH);
        let high = self.deviations(model, self.usual.end).max(REACH);
        let (places, width) = if shape.form == Form::Line {
            (vec![low.midpoint(high)], high - low)
        } else {
            let (from, span) = (low - REACH, high - low + 2.0 * REACH);
            let count = (span / shape.every).ceil();
            ((0..count as usize).map(|nth| from + span * (nth as f64 + 0.5) / count).collect(), shape.width)
        };
        let chance = shape.chance / places.len() as f64;
        for at in places {
            let row = first_row + self.curves.len();
            self.curves.push(Curve {
                row,
                form: shape.form,
                at,
                width,
                chance,
                liked: shape.liked,
                lift: 0.0,
            });
        }
    }

    pub fn deviations(&self, model: &Model, amount: f64) -> f64 {
        let deviations = if self.spread > 0.0 { (amount - self.mean) / self.spread } else { 0.0 };
        deviations.clamp(-model.clip, model.clip)
    }

    /// Its rows, for a run that has this much of it.
    pub fn terms(&self, model: &Model, amount: f64) -> DVector<f64> {
        let terms = self.uncentred(model, amount).into_iter().zip(&self.centre);
        DVector::from_iterator(self.rows.len(), terms.map(|(term, centre)| term - centre))
    }

    /// A stretch is often all one activity, which no whole run is, so an activity gets a straight line and no curve.
    fn uncentred(&self, model: &Model, amount: f64) -> Vec<f64> {
        if is_activity(&self.name) {
            return vec![amount];
        }
        let at = self.deviations(model, amount);
        let bump =
            |centre: &f64| model.bump_scale * libm::exp(-0.5 * power((at - centre) / model.bump_width, 2));
        let mut terms = vec![model.linear_scale * at, model.quadratic_scale * at * at];
        terms.extend(model.bumps_at.iter().map(bump));
        terms.extend(self.curves.iter().map(|curve| curve.height(at)));
        terms
    }
}

pub struct Features<'a> {
    pub model: &'a Model,
    space: &'a Space,
    pub matters: Vec<bool>,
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
            let aspect = Aspect::new(model, name, pool.usual_amounts(name), next_row);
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
        column.rows_range_mut(aspect.rows.clone()).copy_from(&aspect.terms(self.model, amount));
    }
}
