//! What the designer likes: Bayesian linear regressions from a run's terms to its stars, averaged by their evidence.
//!
//! People have few reasons. So beside one model with every metric there are many with up to three reasons each. A
//! reason is a metric or, for a taste that no metric follows, a weight. The models are grown a reason at a time.

use std::collections::BTreeSet;

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::propagate::{Fit, StandIns, propagate};
use super::readings::{Reading, read};
use super::{Features, is_activity};
use crate::Result;
use crate::base::maths::power;
use crate::tuning::policy::{Model, flaw};
use crate::tuning::search::{Pool, Space};
use crate::tuning::{Goal, Judgement};

/// From a first guess, and from the fit of a model that has one reason less.
const SWEEPS: (usize, usize) = (8, 4);
/// The least likely models, which have this much of the chance between them, are left out of the average.
const NEGLIGIBLE: f64 = 0.01;

pub struct Taste {
    /// The stars above the usual that each term is worth.
    pub mean: DVector<f64>,
    pub covariance: DMatrix<f64>,
    /// For each term, the chance that it is part of one of the designer's few reasons.
    pub chances: DVector<f64>,
    /// The chance that every metric has a part.
    pub many_reasons: f64,
    /// The chance that the scores follow a weight, or nothing.
    pub unmeasured: f64,
    /// How unsteady the scores are, in stars.
    pub noise: f64,
}

struct Reason {
    rows: std::ops::Range<usize>,
    is_metric: bool,
    /// Its chance of being the next reason.
    chance: f64,
    /// What it adds to the covariance of the readings, at a scale of 1.
    kernel: DMatrix<f64>,
}

struct Candidate {
    /// With none listed, every metric is one.
    reasons: Option<BTreeSet<usize>>,
    noise: usize,
    fit: Fit,
    log_chance: f64,
}

struct Fitter<'a> {
    model: &'a Model,
    readings: Vec<Reading>,
    /// A column for each reading.
    terms: DMatrix<f64>,
    /// The prior variance of each term in any model, and what that adds to the readings' covariance.
    base: (DVector<f64>, DMatrix<f64>),
    reasons: Vec<Reason>,
    named: BTreeSet<usize>,
}

impl Taste {
    pub fn fit(
        model: &Model,
        goal: &Goal,
        features: &Features<'_>,
        space: &Space,
        pool: &Pool,
    ) -> Result<Self> {
        let latest = goal.judgements().rev();
        let readings: Vec<_> = latest
            .flat_map(|it| read(it, model, features, space, pool))
            .take(model.latest_scores.into())
            .collect();
        if readings.is_empty() {
            return Ok(Self::blank(features.rows()));
        }
        let fitter = Fitter::new(model, goal, features, readings);
        let candidates = fitter.grow();
        if candidates.is_empty() {
            return Err(flaw("the scales in `taste_model` are too extreme to fit the scores with").into());
        }
        Ok(fitter.average(candidates))
    }

    fn blank(rows: usize) -> Self {
        let mean = DVector::zeros(rows);
        let covariance = DMatrix::zeros(rows, rows);
        let chances = DVector::zeros(rows);
        Self { mean, covariance, chances, many_reasons: 0.0, unmeasured: 0.0, noise: 0.0 }
    }

    /// The stars above the usual for each column.
    pub fn stars(&self, terms: &DMatrix<f64>) -> DVector<f64> {
        terms.tr_mul(&self.mean)
    }

    /// The standard deviation of each of those.
    pub fn doubts(&self, terms: &DMatrix<f64>) -> Vec<f64> {
        let variances = (&self.covariance * terms).component_mul(terms).row_sum();
        variances.iter().map(|variance| variance.max(0.0).sqrt()).collect()
    }
}

impl<'a> Fitter<'a> {
    fn new(model: &'a Model, goal: &Goal, features: &Features<'_>, readings: Vec<Reading>) -> Self {
        let terms = features.gather(readings.iter().map(|reading| reading.terms.clone()));
        let mut scales = DVector::zeros(features.rows());
        scales[0] = model.usual_scale;
        let (activities, metrics): (Vec<_>, Vec<_>) =
            features.aspects.iter().partition(|it| is_activity(&it.name));
        activities.iter().for_each(|aspect| scales[aspect.rows.start] = model.activity_scale);
        features.weight_rows.clone().for_each(|row| scales[row] = model.weight_scale);
        let scaled = DMatrix::from_diagonal(&scales) * &terms;
        let base = (scales.map(|scale| scale * scale), scaled.tr_mul(&scaled));

        let reason = |rows: std::ops::Range<usize>, is_metric, chance| {
            let own = terms.rows_range(rows.clone());
            Reason { rows, is_metric, chance, kernel: own.tr_mul(&own) }
        };
        let chance = (1.0 - model.unmeasured_chance) / metrics.len() as f64;
        let mut reasons: Vec<_> =
            metrics.iter().map(|aspect| reason(aspect.rows.clone(), true, chance)).collect();
        let chance = model.unmeasured_chance / features.weight_rows.len() as f64;
        reasons.extend(features.weight_rows.clone().map(|row| reason(row..row + 1, false, chance)));
        let named = goal.judgements().filter_map(|judgement| match judgement {
            Judgement::Wish { metric, .. } => metrics.iter().position(|aspect| aspect.name == *metric),
            _ => None,
        });
        Self { model, readings, terms, base, reasons, named: named.collect() }
    }

    fn grow(&self) -> Vec<Candidate> {
        let (model, guess) = (self.model, StandIns::guess(&self.readings));
        let chances =
            if self.named.is_empty() { &model.reason_chances } else { &model.further_reason_chances };
        let first = |reasons: Option<&BTreeSet<usize>>, chance: f64| {
            let each = (0..model.noise_stars.len())
                .map(|noise| self.fit(reasons.cloned(), noise, &guess, SWEEPS.0, chance));
            each.flatten().collect::<Vec<_>>()
        };
        let mut all = first(None, (1.0 - chances.iter().sum::<f64>()).max(1e-9));
        let mut level = first(Some(&self.named), chances[0]);
        // Many readings cost more to fit, and also leave less doubt about which models are worth growing.
        let width =
            (usize::from(model.models_grown) * 30_usize.pow(2) / self.readings.len().max(30).pow(2)).max(2);
        for (count, chance) in chances.iter().enumerate().skip(1) {
            level.sort_by(|a, b| b.log_chance.total_cmp(&a.log_chance));
            let (mut children, mut tried) = (Vec::new(), BTreeSet::new());
            for parent in level.iter().take(width.max(model.noise_stars.len())) {
                let held = parent.reasons.clone().unwrap_or_default();
                let grown =
                    (0..self.reasons.len()).filter(|at| !held.contains(at)).map(|at| &held | &[at].into());
                children.extend(
                    grown.filter(|it| tried.insert((it.clone(), parent.noise))).map(|it| (it, parent)),
                );
            }
            let orders = (1..=count).product::<usize>() as f64;
            let fit = |(reasons, parent): (BTreeSet<usize>, &Candidate)| {
                let drawn: f64 = reasons.difference(&self.named).map(|&at| self.reasons[at].chance).product();
                self.fit(
                    Some(reasons),
                    parent.noise,
                    &parent.fit.stand_ins,
                    SWEEPS.1,
                    chance * orders * drawn,
                )
            };
            let children = children.into_par_iter().filter_map(fit).collect();
            all.append(&mut std::mem::replace(&mut level, children));
        }
        all.append(&mut level);
        all
    }

    /// Each reason of a model with its prior variance. The fewer there are, the more each has to explain.
    fn variances(&self, reasons: Option<&BTreeSet<usize>>) -> Vec<(&Reason, f64)> {
        let mut chosen: Vec<_> = self.reasons.iter().enumerate().collect();
        chosen.retain(|(at, reason)| reasons.map_or(reason.is_metric, |reasons| reasons.contains(at)));
        let shared = power(self.model.reasons_scale, 2) / chosen.len().max(1) as f64;
        let own =
            |reason: &Reason| if reason.is_metric { 1.0 } else { power(self.model.weight_reason_scale, 2) };
        chosen.into_iter().map(|(_, reason)| (reason, shared * own(reason))).collect()
    }

    fn fit(
        &self,
        reasons: Option<BTreeSet<usize>>,
        noise: usize,
        from: &StandIns,
        sweeps: usize,
        chance: f64,
    ) -> Option<Candidate> {
        let mut prior = self.base.1.clone();
        for (reason, variance) in self.variances(reasons.as_ref()) {
            prior.zip_apply(&reason.kernel, |sum, own| *sum += variance * own);
        }
        let fit = propagate(
            &prior,
            &self.readings,
            self.model.noise_stars[noise],
            self.model.wild_share,
            from,
            sweeps,
        )?;
        Some(Candidate { reasons, noise, log_chance: libm::log(chance.max(1e-300)) + fit.evidence, fit })
    }

    fn average(&self, mut candidates: Vec<Candidate>) -> Taste {
        candidates.sort_by(|a, b| b.log_chance.total_cmp(&a.log_chance));
        let mut odds: Vec<f64> =
            candidates.iter().map(|it| libm::exp(it.log_chance - candidates[0].log_chance)).collect();
        let mut spare = NEGLIGIBLE * odds.iter().sum::<f64>();
        while odds.pop_if(|last| *last < spare).inspect(|last| spare -= last).is_some() {}

        let (mut taste, total) = (Taste::blank(self.terms.nrows()), odds.iter().sum::<f64>());
        for (candidate, chance) in candidates.iter().zip(odds.iter().map(|odds| odds / total)) {
            let (mut variances, chosen) = (self.base.0.clone(), self.variances(candidate.reasons.as_ref()));
            for (reason, variance) in &chosen {
                variances.rows_range_mut(reason.rows.clone()).add_scalar_mut(*variance);
                if candidate.reasons.is_some() {
                    taste.chances.rows_range_mut(reason.rows.clone()).add_scalar_mut(chance);
                }
            }
            let rows: Vec<usize> = (0..variances.len()).filter(|&row| variances[row] > 0.0).collect();
            let prior = DMatrix::from_diagonal(&variances.select_rows(&rows));
            let shared = &prior * self.terms.select_rows(&rows);
            let mean = &shared * &candidate.fit.pulls;
            let second =
                prior - &shared * &candidate.fit.inverse * shared.transpose() + &mean * mean.transpose();
            for (a, &row) in rows.iter().enumerate() {
                taste.mean[row] += chance * mean[a];
                for (b, &other) in rows.iter().enumerate() {
                    taste.covariance[(other, row)] += chance * second[(b, a)];
                }
            }
            taste.noise += chance * self.model.noise_stars[candidate.noise];
            taste.many_reasons += if candidate.reasons.is_none() { chance } else { 0.0 };
            let is_measured = !chosen.is_empty() && chosen.iter().all(|(reason, _)| reason.is_metric);
            taste.unmeasured += if is_measured { 0.0 } else { chance };
        }
        taste.covariance -= &taste.mean * taste.mean.transpose();
        taste
    }
}
