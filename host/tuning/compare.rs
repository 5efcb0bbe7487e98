//! Measures what tuned values do to a game, against the starting point.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::atomic::Ordering;

use nalgebra::DVector;
use serde::Serialize;

use super::model::measure;
use super::play::Players;
use super::{Aim, Tuner};
use crate::{Error, Result, Values};

/// What became of one metric.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contrast {
    /// Its mean with the goal's presets alone.
    pub start: f64,
    /// Its mean with the values on top.
    pub tuned: f64,
    /// Two standard errors of the difference. A smaller difference may be chance.
    pub luck: f64,
    /// Two standard errors of `tuned` alone.
    pub tuned_luck: f64,
}

impl Contrast {
    /// Whether it is clearly off a target. The search's aim has luck in it too, so a target gets a little more room than
    /// this measurement needs.
    pub fn misses(&self, aim: &Aim) -> bool {
        matches!(aim, Aim::Target(mean) if (self.tuned - mean).abs() > (1.25 * self.tuned_luck).max(0.02 * mean.abs()))
    }
}

impl Tuner<'_> {
    /// Plays each seed with and without these values. Gives each metric that two or more seeds report both ways.
    pub fn compare(&self, values: &Values, seeds: Range<u64>) -> Result<BTreeMap<String, Contrast>> {
        let none = || Error::refused("comparing needs a game that can be played unattended");
        let runs: Vec<_> = seeds.flat_map(|seed| [(Values::new(), seed), (values.clone(), seed)]).collect();
        let is_stopped = || self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed));
        let players = Players::new(self.game.ok_or_else(none)?, self.goal, &*self.on_progress, &is_stopped)?;
        players.expect(runs.len());
        let played = players.play(&runs)?;

        let played: Vec<_> = played.into_iter().map(|(metrics, _)| metrics).collect();
        let names: BTreeSet<&String> = played.iter().flat_map(|metrics| metrics.keys()).collect();
        let contrasts = names.into_iter().filter_map(|name| {
            let pairs = played
                .as_chunks()
                .0
                .iter()
                .filter_map(|[start, tuned]| measure(start, name).zip(measure(tuned, name)));
            let (start, tuned): (Vec<f64>, Vec<f64>) = pairs.unzip();
            (start.len() > 1).then(|| (name.clone(), contrast(&start.into(), &tuned.into())))
        });
        Ok(contrasts.collect())
    }
}

fn contrast(start: &DVector<f64>, tuned: &DVector<f64>) -> Contrast {
    let luck =
        |amounts: &DVector<f64>| 2.0 * (amounts.variance().max(0.0) / (amounts.len() - 1) as f64).sqrt();
    Contrast {
        start: start.mean(),
        tuned: tuned.mean(),
        luck: luck(&(tuned - start)),
        tuned_luck: luck(tuned),
    }
}
