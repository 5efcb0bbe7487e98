//! What the designer likes: a few hundred tastes that each fit their answers.
//!
//! People have few reasons, and each is of a plain kind: more of a metric, about so much, or at least so much. For a
//! taste that no metric follows, a reason may be a weight.

use std::collections::BTreeSet;

use nalgebra::{DMatrix, DVector};

use super::draw::{Manner, Prior, Reason, draw};
use super::features::EVEN_SPREAD;
use super::readings::{Reading, read};
use super::{Features, is_activity};
use crate::Result;
use crate::tuning::policy::{Model, flaw};
use crate::tuning::search::{Pool, Space};
use crate::tuning::{Goal, Judgement};

pub struct Taste {
    /// The stars above the usual that each term is worth.
    pub mean: DVector<f64>,
    /// A row for each taste that was drawn: how far it is from the mean.
    pub departures: DMatrix<f64>,
    /// By the first row of a metric or a weight, the chance that it is one of the designer's reasons.
    pub chances: DVector<f64>,
    /// The chance that the scores follow a weight, or nothing.
    pub unmeasured: f64,
    /// How unsteady the scores are, in stars.
    pub noise: f64,
}

impl Taste {
    pub fn fit(
        model: &Model,
        goal: &Goal,
        features: &Features<'_>,
        space: &Space,
        pool: &Pool,
    ) -> Result<Self> {
        let readings = latest_readings(goal, features, space, pool);
        let (mean, chances) = (DVector::zeros(features.rows()), DVector::zeros(features.rows()));
        let departures = DMatrix::zeros(1, features.rows());
        let mut taste = Self { mean, departures, chances, unmeasured: 0.0, noise: 0.0 };
        if readings.is_empty() {
            return Ok(taste);
        }
        let prior = prior(model, goal, features);
        let terms = features.gather(readings.iter().map(|reading| reading.terms.clone()));
        let draws = draw(&prior, &readings, &terms)
            .ok_or_else(|| flaw("the scales in `taste_model` are too extreme to fit the scores with"))?;

        let share = 1.0 / draws.len() as f64;
        for draw in &draws {
            taste.mean.axpy(share, &draw.steady, 1.0);
            taste.noise += share * prior.manners[draw.manner].noise_stars;
            let first_row = |&reason: &usize| {
                let row = prior.reasons[reason].row;
                features.aspects.iter().find(|it| it.rows.contains(&row)).map_or(row, |it| it.rows.start)
            };
            let rows: BTreeSet<usize> = draw.reasons.iter().map(first_row).collect();
            for &row in &rows {
                taste.chances[row] += share;
            }
            let is_measured = rows.last().is_some_and(|row| !features.weight_rows.contains(row));
            taste.unmeasured += if is_measured { 0.0 } else { share };
        }
        taste.departures = DMatrix::from_fn(draws.len(), features.rows(), |nth, row| {
            draws[nth].worths[row] - taste.mean[row]
        });
        Ok(taste)
    }

    /// The stars above the usual for each column.
    pub fn stars(&self, terms: &DMatrix<f64>) -> DVector<f64> {
        terms.tr_mul(&self.mean)
    }

    /// The standard deviation of each of those.
    pub fn doubts(&self, terms: &DMatrix<f64>) -> Vec<f64> {
        let draws = (self.departures.nrows() as f64).sqrt();
        (&self.departures * terms).column_iter().map(|column| column.norm() / draws).collect()
    }

    /// The same stars by each taste that was drawn, a row for each.
    pub fn each(&self, terms: &DMatrix<f64>) -> DMatrix<f64> {
        let stars = self.stars(terms);
        (&self.departures * terms).map_with_location(|_, column, departure| stars[column] + departure)
    }
}

fn latest_readings(goal: &Goal, features: &Features<'_>, space: &Space, pool: &Pool) -> Vec<Reading> {
    let (mut readings, mut later_runs) = (Vec::new(), BTreeSet::new());
    for judgement in goal.judgements().rev().take(features.model.latest_scores.into()) {
        later_runs.extend(judgement.runs());
        let age = later_runs.len().saturating_sub(1) as f64;
        readings.extend(
            read(judgement, features.model, features, space, pool)
                .into_iter()
                .map(|it| Reading { age, ..it }),
        );
    }
    readings.truncate(features.model.latest_scores.into());
    readings
}

fn prior<'a>(model: &'a Model, goal: &Goal, features: &Features<'_>) -> Prior<'a> {
    let is_named = |name: &String| {
        goal.judgements().any(|it| matches!(it, Judgement::Wish { metric, .. } if metric == name))
    };
    let metrics: Vec<_> = features.aspects.iter().filter(|aspect| !aspect.curves.is_empty()).collect();
    let (mut reasons, mut named) = (Vec::new(), Vec::new());
    for metric in &metrics {
        if is_named(&metric.name) {
            named.push(reasons.len()..reasons.len() + metric.curves.len());
        }
        for curve in &metric.curves {
            let chance = (1.0 - model.unmeasured_chance) * curve.chance / metrics.len() as f64;
            let chances = [chance * curve.liked, chance * (1.0 - curve.liked)];
            reasons.push(Reason { row: curve.row, lift: curve.lift, span: 1.0, chances });
        }
    }
    let weights = features.weight_rows.clone().zip(&features.matters).filter(|(_, matters)| **matters);
    let chances = [0.5 * model.unmeasured_chance / weights.clone().count() as f64; 2];
    let span = 0.5 / (EVEN_SPREAD * model.weight_reason_scale);
    reasons.extend(weights.map(|(row, _)| Reason { row, lift: 0.0, span, chances }));

    let count_chances = if named.is_empty() { &model.reason_chances } else { &model.further_reason_chances };
    let every_metric = (1.0 - count_chances.iter().sum::<f64>()).max(1e-9);
    let mut manners = Vec::new();
    for (chance, smooth_scale) in
        [(1.0 - every_metric, model.minor_scale), (every_metric, model.reasons_scale)]
    {
        let scales = background(features, smooth_scale / (metrics.len().max(1) as f64).sqrt());
        for &noise_stars in &model.noise_stars {
            for (share, drift_stars) in
                [(1.0 - model.drift_chance, 0.0), (model.drift_chance, model.drift_stars)]
            {
                manners.push(Manner {
                    chance: chance * share,
                    noise_stars,
                    drift_stars,
                    scales: scales.clone(),
                });
            }
        }
    }
    Prior { model, reasons, named, count_chances, manners }
}

/// How much each term is likely to be worth without being a reason.
fn background(features: &Features<'_>, smooth_scale: f64) -> DVector<f64> {
    let (model, mut scales) = (features.model, DVector::zeros(features.rows()));
    scales[0] = model.usual_scale;
    for aspect in &features.aspects {
        let smooth = aspect.rows.start..aspect.rows.end - aspect.curves.len();
        let scale = if is_activity(&aspect.name) { model.activity_scale } else { smooth_scale };
        scales.rows_range_mut(smooth).fill(scale);
    }
    scales.rows_range_mut(features.weight_rows.clone()).fill(model.weight_scale);
    scales
}
