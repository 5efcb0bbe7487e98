//! Draws tastes that fit the readings, by Gibbs sampling.
//!
//! A taste has a few reasons, each of which is one curve, over a Gaussian background. A reading is only bounds, and
//! now and then a slip, so each has a hidden liking that is drawn too.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::readings::Reading;
use crate::base::maths::{normal, power};
use crate::tuning::policy::Model;

/// A chain's sweeps: while it warms to the readings, and then while it is drawn from.
const SWEEPS: (usize, usize) = (60, 96);
const SWEEPS_PER_DRAW: usize = 3;
/// New likings that are offered to each reading in a sweep.
const OFFERS: usize = 3;
/// Odds that are so much less than the best, as a logarithm, are taken to be none.
const HOPELESS: f64 = 9.0;

/// Something that the stars might follow.
pub struct Reason {
    pub row: usize,
    /// What it adds to the constant term, for each 1 that it adds to its own.
    pub lift: f64,
    /// The amount of its term that is one whole swing.
    pub span: f64,
    /// Of its being a reason that is liked, and one that is disliked.
    pub chances: [f64; 2],
}

/// How a designer scores, apart from their reasons.
pub struct Manner {
    pub chance: f64,
    pub noise_stars: f64,
    pub drift_stars: f64,
    /// The standard deviation of each term in the background.
    pub scales: DVector<f64>,
}

pub struct Prior<'a> {
    pub model: &'a Model,
    pub reasons: Vec<Reason>,
    /// One of each of these spans of `reasons` is sure to count.
    pub named: Vec<Range<usize>>,
    /// Of no further reason, of one, and so on.
    pub count_chances: &'a [f64],
    pub manners: Vec<Manner>,
}

/// One taste.
pub struct Draw {
    /// The stars that each term is worth.
    pub worths: DVector<f64>,
    /// The same, with the background at its mean.
    pub steady: DVector<f64>,
    pub reasons: Vec<usize>,
    pub manner: usize,
}

/// What a manner makes of the readings.
struct Solved {
    noises: DVector<f64>,
    /// The inverse of their covariance.
    precision: DMatrix<f64>,
    log_chance: f64,
    /// The precision times each reason's column.
    pulls: DMatrix<f64>,
    /// For each reason, the variance of its swing once the readings are known, and the logarithm of what that costs.
    swings: Vec<(f64, f64)>,
}

struct Sampler<'a> {
    prior: &'a Prior<'a>,
    readings: &'a [Reading],
    /// A column for each reading.
    terms: &'a DMatrix<f64>,
    /// A column for each reason: what one star of its swing adds to each reading.
    columns: DMatrix<f64>,
    log_chances: Vec<[f64; 2]>,
    solved: Vec<Solved>,
}

struct Chain<'a> {
    sampler: &'a Sampler<'a>,
    random: Pcg64Mcg,
    manner: usize,
    /// Each holds a reason and its swing in stars, or nothing. The named come first.
    slots: Vec<Option<(usize, f64)>>,
    likings: DVector<f64>,
    /// The likings, less what the reasons give.
    rest: DVector<f64>,
}

/// Gives nothing if the scales are too extreme to solve for. The same readings always give the same draws.
pub fn draw(prior: &Prior<'_>, readings: &[Reading], terms: &DMatrix<f64>) -> Option<Vec<Draw>> {
    let columns = DMatrix::from_fn(readings.len(), prior.reasons.len(), |reading, reason| {
        let Reason { row, lift, span, .. } = prior.reasons[reason];
        (terms[(row, reading)] + lift * terms[(0, reading)]) / span
    });
    let solved = prior.manners.iter().map(|manner| solve(prior.model, manner, readings, terms, &columns));
    let solved = solved.collect::<Option<_>>()?;
    let log_chances = prior.reasons.iter().map(|reason| reason.chances.map(libm::log)).collect();
    let sampler = Sampler { prior, readings, terms, columns, log_chances, solved };
    let seeds = 0..u64::from(prior.model.models_grown);
    Some(seeds.into_par_iter().flat_map_iter(|seed| Chain::new(&sampler, seed).run()).collect())
}

fn solve(
    model: &Model,
    manner: &Manner,
    readings: &[Reading],
    terms: &DMatrix<f64>,
    columns: &DMatrix<f64>,
) -> Option<Solved> {
    let noise = |it: &Reading| it.noise * libm::hypot(manner.noise_stars, manner.drift_stars * it.age);
    let noises = DVector::from_iterator(readings.len(), readings.iter().map(noise));
    let scaled = terms.map_with_location(|row, _, term| term * manner.scales[row]);
    let covariance = scaled.transpose() * &scaled + DMatrix::from_diagonal(&noises.component_mul(&noises));
    let factor = covariance.cholesky()?;
    let precision = factor.inverse();
    let pulls = &precision * columns;
    let variance = power(model.swing_doubt, 2);
    let fits = pulls.component_mul(columns).row_sum();
    let swings = fits.iter().map(|fit| (1.0 / (fit + 1.0 / variance), 0.5 * libm::log(1.0 + variance * fit)));
    let log_chance = libm::log(manner.chance) - 0.5 * factor.ln_determinant();
    (!log_chance.is_nan()).then(|| Solved { noises, precision, log_chance, swings: swings.collect(), pulls })
}

impl<'a> Chain<'a> {
    fn new(sampler: &'a Sampler<'a>, seed: u64) -> Self {
        let Sampler { prior, readings, .. } = sampler;
        let guess = |Reading { within, .. }: &Reading| match within.end - within.start {
            ..2.0 => within.start.midpoint(within.end),
            _ if within.end.abs() < within.start.abs() => within.end - 0.5,
            _ => within.start + 0.5,
        };
        let likings = DVector::from_iterator(readings.len(), readings.iter().map(guess));
        let slots = vec![None; prior.named.len() + prior.count_chances.len() - 1];
        Self {
            sampler,
            random: Pcg64Mcg::seed_from_u64(seed),
            manner: 0,
            slots,
            rest: likings.clone(),
            likings,
        }
    }

    fn run(mut self) -> Vec<Draw> {
        let mut draws = Vec::new();
        for sweep in 1..=SWEEPS.0 + SWEEPS.1 {
            // Heeding the readings in full from the start would fix on the first reason that half fits them.
            let heed = (1.5 * sweep as f64 / SWEEPS.0 as f64).min(1.0);
            for slot in 0..self.slots.len() {
                self.redraw_reason(slot, heed);
            }
            if heed == 1.0 {
                self.redraw_manner();
                self.redraw_likings();
            }
            if sweep > SWEEPS.0 && sweep % SWEEPS_PER_DRAW == 0 {
                draws.push(self.draw());
            }
        }
        draws
    }

    fn redraw_reason(&mut self, slot: usize, heed: f64) {
        let Sampler { prior, columns, log_chances, solved, .. } = self.sampler;
        let (model, solved) = (prior.model, &solved[self.manner]);
        if let Some((reason, swing)) = self.slots[slot].take() {
            self.rest.axpy(swing, &columns.column(reason), 1.0);
        }
        // The more reasons there are, the less each swings the stars.
        let others = self.slots.iter().flatten().count();
        let usual = |count: usize| model.swing_stars / (count.max(1) as f64).sqrt();
        let variance = power(model.swing_doubt, 2);
        let strain = |usual: f64| {
            let swings = self.slots.iter().flatten();
            swings.map(|(_, swing)| 0.5 * power(swing.abs() - usual, 2) / variance).sum::<f64>()
        };
        let empty = if slot < prior.named.len() {
            f64::NEG_INFINITY
        } else {
            let free = &self.slots[prior.named.len()..];
            let filled = free.iter().flatten().count();
            let orders = (free.len() - filled) as f64 / (filled + 1) as f64;
            let odds = orders * prior.count_chances[filled] / prior.count_chances[filled + 1].max(1e-9);
            libm::log(odds) + strain(usual(others + 1)) - strain(usual(others))
        };

        let choices = prior.named.get(slot).cloned().unwrap_or(0..prior.reasons.len());
        let (usual, pulls) =
            (usual(others + 1), solved.pulls.columns_range(choices.clone()).tr_mul(&self.rest));
        let mut odds = Vec::with_capacity(2 * choices.len() + 1);
        for (reason, pull) in choices.clone().zip(&pulls) {
            let (known_variance, cost) = solved.swings[reason];
            for (sign, log_chance) in [1.0, -1.0].into_iter().zip(log_chances[reason]) {
                let pull = pull + sign * usual / variance;
                let gain = 0.5 * (pull * pull * known_variance - usual * usual / variance) - cost;
                odds.push(log_chance + heed * gain);
            }
        }
        odds.push(empty);
        let pick = pick(&mut odds, &mut self.random);
        if let Some(pull) = pulls.get(pick / 2) {
            let (reason, sign) = (choices.start + pick / 2, if pick.is_multiple_of(2) { 1.0 } else { -1.0 });
            let known_variance = solved.swings[reason].0;
            let swing = known_variance * (pull + sign * usual / variance)
                + known_variance.sqrt() * normal(&mut self.random);
            self.rest.axpy(-swing, &columns.column(reason), 1.0);
            self.slots[slot] = Some((reason, swing));
        }
    }

    fn redraw_manner(&mut self) {
        let odds = |it: &Solved| it.log_chance - 0.5 * self.rest.dot(&(&it.precision * &self.rest));
        let mut odds: Vec<f64> = self.sampler.solved.iter().map(odds).collect();
        self.manner = pick(&mut odds, &mut self.random);
    }

    /// Each is offered what the others would have it be. One that is outside its bounds is a slip.
    fn redraw_likings(&mut self) {
        let Sampler { prior, readings, solved, .. } = self.sampler;
        let (precision, wild_share) = (&solved[self.manner].precision, prior.model.wild_share);
        for (at, reading) in readings.iter().enumerate() {
            let chance = |liking: f64| {
                wild_share / reading.answers
                    + (1.0 - wild_share) * f64::from(reading.within.contains(&liking))
            };
            let (was, variance) = (self.likings[at], precision[(at, at)].recip());
            let mean = was - variance * precision.column(at).dot(&self.rest);
            for _ in 0..OFFERS {
                let offer = mean + variance.sqrt() * normal(&mut self.random);
                if self.random.random::<f64>() * chance(self.likings[at]) < chance(offer) {
                    self.likings[at] = offer;
                }
            }
            self.rest[at] += self.likings[at] - was;
        }
    }

    /// A background is drawn blind, and then moved by what it leaves unexplained.
    fn draw(&mut self) -> Draw {
        let Sampler { prior, terms, solved, .. } = self.sampler;
        let (scales, Solved { noises, precision, .. }) =
            (&prior.manners[self.manner].scales, &solved[self.manner]);
        let explain =
            |rest: &DVector<f64>| (*terms * (precision * rest)).component_mul(scales).component_mul(scales);
        let mut steady = explain(&self.rest);
        for &(reason, swing) in self.slots.iter().flatten() {
            let Reason { row, lift, span, .. } = prior.reasons[reason];
            steady[row] += swing / span;
            steady[0] += lift * swing / span;
        }
        let mut scatter = |scale: f64| if scale > 0.0 { scale * normal(&mut self.random) } else { 0.0 };
        let blind = scales.map(&mut scatter);
        let worths = &steady + &blind - explain(&(terms.tr_mul(&blind) + noises.map(scatter)));
        let reasons = self.slots.iter().flatten().map(|(reason, _)| *reason).collect();
        Draw { worths, steady, reasons, manner: self.manner }
    }
}

/// One of these, by the logarithms of their odds, which it spoils.
fn pick(odds: &mut [f64], random: &mut Pcg64Mcg) -> usize {
    let (best, mut total) = (odds.iter().copied().fold(f64::NEG_INFINITY, f64::max), 0.0);
    for each in odds.iter_mut() {
        total += if *each > best - HOPELESS { libm::exp(*each - best) } else { 0.0 };
        *each = total;
    }
    let drawn = total * random.random::<f64>();
    odds.partition_point(|&so_far| so_far <= drawn).min(odds.len() - 1)
}
