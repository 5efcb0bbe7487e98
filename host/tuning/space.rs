//! What tuning may move in a mind, and what it may watch.

use std::collections::BTreeMap;

use crate::methods::{Recipe, Strictness};
use crate::record::Metrics;
use crate::{Error, Project, Result, Setting, Values};

/// A range has at least this many round values in it, unless it holds whole numbers.
const STEPS: f64 = 50.0;

/// A value for each of a space's tunables, in their order.
pub type Weights = Vec<f64>;

/// A run's value for each of a space's metrics, where it has one.
pub type Measures = Vec<Option<f64>>;

pub struct Tunable {
    pub path: String,
    /// What the designer set. It may lie outside the range.
    pub hand_set: f64,
    min: f64,
    max: f64,
    whole: bool,
}

impl Tunable {
    fn new(path: &str, setting: &Setting) -> Option<Self> {
        let (hand_set, whole) = (setting.value.as_number().filter(|_| setting.tunable)?, setting.whole);
        let (min, max) = setting.min.zip(setting.max)?;
        let (min, max) = if whole { (min.ceil(), max.floor()) } else { (min, max) };
        (min < max).then(|| Self { path: path.into(), hand_set, min, max, whole })
    }

    pub fn allows(&self, value: f64) -> bool {
        value == self.hand_set || (self.min..=self.max).contains(&value)
    }

    /// How far along the range a value is, from 0 to 1.
    pub fn place(&self, value: f64) -> f64 {
        ((value - self.min) / (self.max - self.min)).clamp(0.0, 1.0)
    }

    /// How far a value is from the hand-set one, as a share of the range.
    pub fn shift(&self, value: f64) -> f64 {
        self.place(value) - self.place(self.hand_set)
    }

    /// A round value near that place. Only round values are played, so a preset holds just what was tried.
    pub fn value_at(&self, place: f64) -> f64 {
        let range = self.max - self.min;
        let decimals = -(range / STEPS).log10().floor() as i32;
        let decimals = if self.whole { decimals.min(0) } else { decimals };
        let (value, scale) = (self.min + place * range, 10_f64.powi(decimals.abs()));
        let round =
            if decimals < 0 { (value / scale).round() * scale } else { (value * scale).round() / scale };
        round.clamp(self.min, self.max) + 0.0
    }
}

pub struct Space {
    project: Project,
    start: Recipe,
    pub tunables: Vec<Tunable>,
    pub metrics: Vec<String>,
}

impl Space {
    pub fn new(project: &Project, mind: &str, presets: &[String]) -> Result<Self> {
        let settings = project.settings(mind, presets, &Values::new())?;
        let tunables: Vec<_> = settings.iter().filter_map(|(path, it)| Tunable::new(path, it)).collect();
        let metrics = settings.get("evaluate.metrics").map_or(&[][..], |setting| setting.value.items());
        let metrics: Vec<String> = metrics.iter().filter_map(|name| Some(name.as_text()?.into())).collect();
        let lacks = |what: &str, field: &str| {
            Err(Error::refused(format!(
                "the mind `{mind}` has no {what}; list some under `{field}` in methods/{mind}/evaluate.lua"
            )))
        };
        if tunables.is_empty() {
            return lacks("tunable values for scores to move", "tunable");
        }
        if metrics.is_empty() {
            return lacks("metrics to describe a run by", "metrics");
        }
        let start = Recipe { presets: presets.to_vec(), ..Recipe::of(mind) };
        Ok(Self { project: project.clone(), start, tunables, metrics })
    }

    pub fn hand_set(&self) -> Weights {
        self.tunables.iter().map(|tunable| tunable.hand_set).collect()
    }

    /// Those that differ from the hand-set ones.
    pub fn values(&self, weights: &[f64]) -> Values {
        let moved = self.tunables.iter().zip(weights).filter(|(tunable, value)| tunable.hand_set != **value);
        moved.map(|(tunable, &value)| (tunable.path.clone(), value.into())).collect()
    }

    /// Whether the Methods accept these together.
    pub fn admits(&self, weights: &[f64]) -> bool {
        let recipe = Recipe { entity: self.values(weights), ..self.start.clone() };
        self.project.library.resolve(&recipe, Strictness::Strict, &mut Vec::new()).is_ok()
    }

    /// The nearest to weights that were played, perhaps when the tunables or their ranges were different.
    pub fn nearest(&self, played: &BTreeMap<String, f64>) -> Weights {
        let nearest = |tunable: &Tunable| {
            let moved = played.get(&tunable.path).filter(|&&value| (value - tunable.hand_set).abs() > 1e-9);
            moved.map_or(tunable.hand_set, |&value| tunable.value_at(tunable.place(value)))
        };
        self.tunables.iter().map(nearest).collect()
    }

    pub fn measures(&self, metrics: &Metrics) -> Measures {
        self.metrics.iter().map(|name| metrics.get(name).copied().filter(|value| value.is_finite())).collect()
    }
}
