//! The weight sets that have been played, and what has been learned of them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Space, Weights};
use crate::Values;
use crate::runtime::record::Metrics;
use crate::tuning::model::measure;

/// If the survey has fewer sets than this, later ones help to say what is usual.
const LEAST_USUAL_SETS: usize = 60;

#[derive(Clone, Serialize, Deserialize)]
pub struct Played {
    /// A run that has been watched has none.
    pub seed: Option<u64>,
    pub metrics: Metrics,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Set {
    pub weights: Weights,
    pub runs: Vec<Played>,
}

impl Set {
    pub fn amounts(&self, name: &str) -> Vec<f64> {
        self.runs.iter().filter_map(|run| measure(&run.metrics, name)).collect()
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pool {
    /// Each has a run.
    pub sets: Vec<Set>,
    /// How many of the first sets were drawn without regard to any score.
    pub surveyed: usize,
    /// For each tunable, whether moving it may change a run.
    pub matters: Vec<bool>,
    /// Whether the same weights and seed have given the same run.
    pub repeats: bool,
    /// What has been learned of how much each weight matters to the stars, and to each aim.
    pub scales: BTreeMap<String, Vec<f64>>,
    /// The best so far, which another set has to beat by a margin.
    pub leader: Values,
}

impl Pool {
    pub fn new(space: &Space, leader: Values) -> Self {
        Self { matters: vec![true; space.tunables.len()], leader, ..Self::default() }
    }

    pub fn set_of(&self, weights: &[f64]) -> Option<&Set> {
        self.sets.iter().find(|set| set.weights == weights)
    }

    /// The place of the set with these weights, which is added if need be.
    pub fn place_of(&mut self, weights: Weights) -> usize {
        self.sets.iter().position(|set| set.weights == weights).unwrap_or_else(|| {
            self.sets.push(Set { weights, runs: Vec::new() });
            self.sets.len() - 1
        })
    }

    /// Adds a run, unless it is here already.
    pub fn note(&mut self, weights: Weights, run: Played) {
        let at = self.place_of(weights);
        let is_same = |it: &Played| {
            it.seed.is_some() && it.metrics == run.metrics && run.seed.is_none_or(|_| it.seed == run.seed)
        };
        if !self.sets[at].runs.iter().any(is_same) {
            self.sets[at].runs.push(run);
        }
    }

    /// Those that were played unattended, each with its weights and its seed.
    pub fn unattended(&self) -> impl DoubleEndedIterator<Item = (&Weights, u64, &Metrics)> + Clone {
        let runs = self.sets.iter().flat_map(|set| set.runs.iter().map(move |run| (set, run)));
        runs.filter_map(|(set, run)| Some((&set.weights, run.seed?, &run.metrics)))
    }

    /// How many of the first sets say what is usual for a metric.
    pub fn usual_sets(&self) -> usize {
        self.surveyed.max(LEAST_USUAL_SETS)
    }

    pub fn usual_amounts(&self, name: &str) -> Vec<f64> {
        self.sets.iter().take(self.usual_sets()).flat_map(|set| set.amounts(name)).collect()
    }

    pub fn has_reported(&self, name: &str) -> bool {
        self.sets.iter().any(|set| !set.amounts(name).is_empty())
    }

    pub fn fits(&self, space: &Space) -> bool {
        let fits = |set: &Set| {
            set.weights.len() == space.tunables.len()
                && !set.runs.is_empty()
                && space.tunables.iter().zip(&set.weights).all(|(tunable, &value)| tunable.allows(value))
        };
        self.surveyed <= self.sets.len()
            && self.matters.len() == space.tunables.len()
            && self.sets.iter().all(fits)
    }
}
