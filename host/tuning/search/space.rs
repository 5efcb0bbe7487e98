//! What tuning may move in a mind, and what it may watch.

use nalgebra::DMatrix;

use super::pins::Pins;
use crate::base::maths::power;
use crate::methods::{Recipe, Strictness};
use crate::runtime::record::Metrics;
use crate::tuning::goal::{Hold, Numbers};
use crate::tuning::policy::Budgets;
use crate::{Error, Project, Result, Setting, Settings, Values};

/// A range has at least this many round values in it, unless it holds whole numbers.
const STEPS: f64 = 50.0;

/// A value for each of a space's tunables, in their order.
pub type Weights = Vec<f64>;

pub struct Tunable {
    pub path: String,
    /// What the designer set. It may lie outside the range.
    pub hand_set: f64,
    /// Where it has to stay, and why.
    pub held: Option<(f64, Hold)>,
    min: f64,
    max: f64,
    whole: bool,
}

impl Tunable {
    fn new(path: &str, setting: &Setting) -> Option<Self> {
        let (hand_set, whole) = (setting.value.as_number().filter(|_| setting.tunable)?, setting.whole);
        let (min, max) = setting.min.zip(setting.max)?;
        let (min, max) = if whole { (min.ceil(), max.floor()) } else { (min, max) };
        (min < max).then(|| Self { path: path.into(), hand_set, held: None, min, max, whole })
    }

    pub fn allows(&self, value: f64) -> bool {
        value == self.hand_set || (self.min..=self.max).contains(&value)
    }

    pub fn check(&self, value: f64) -> Result<()> {
        let Self { path, min, max, .. } = self;
        let refusal = || Error::refused(format!("{path} is {value}; expected {min} to {max}"));
        self.allows(value).then_some(()).ok_or_else(refusal)
    }

    pub fn within_range(&self, value: f64) -> f64 {
        if self.allows(value) { value } else { value.clamp(self.min, self.max) }
    }

    /// Where it is unless tuning moves it.
    pub fn home(&self) -> f64 {
        self.held.map_or(self.hand_set, |(value, _)| value)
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
        let decimals = -libm::log10(range / STEPS).floor() as i32;
        let decimals = if self.whole { decimals.min(0) } else { decimals };
        let (value, scale) = (self.min + place * range, power(10.0, decimals.unsigned_abs() as usize));
        let round =
            if decimals < 0 { (value / scale).round() * scale } else { (value * scale).round() / scale };
        round.clamp(self.min, self.max) + 0.0
    }
}

pub struct Space {
    project: Project,
    start: Recipe,
    settings: Settings,
    pub pins: Pins,
    pub tunables: Vec<Tunable>,
    pub metrics: Vec<String>,
}

impl Space {
    pub fn new(project: &Project, mind: &str, presets: &[String]) -> Result<Self> {
        let settings = project.settings(mind, presets, &Values::new())?;
        let tunables: Vec<_> = settings.iter().filter_map(|(path, it)| Tunable::new(path, it)).collect();
        let metrics = settings.get("evaluate.metrics").map_or(&[][..], |setting| setting.value.items());
        let metrics: Vec<String> = metrics.iter().filter_map(|name| Some(name.as_text()?.into())).collect();
        if tunables.is_empty() {
            return Err(Error::refused(format!(
                "the mind `{mind}` has no tunable values for scores to move; \
                 list some under `tunable` in methods/{mind}/evaluate.lua"
            )));
        }
        let start = Recipe { presets: presets.to_vec(), ..Recipe::of(mind) };
        Ok(Self { project: project.clone(), start, settings, pins: Pins::default(), tunables, metrics })
    }

    pub fn budgets(&self) -> Budgets {
        let runs = |path| Some(self.settings.get(path)?.value.as_number()? as usize);
        Budgets { first_runs: runs("evaluate.first_runs"), runs_per_score: runs("evaluate.runs_per_score") }
    }

    /// The same, bounded by the project's scenarios.
    pub fn pinned(self) -> Result<Self> {
        Ok(Self { pins: Pins::new(&self.project, &self.start.mind, &self.start.presets)?, ..self })
    }

    /// The scenarios that fail under these weights. A weight wins over a scenario's own value for it.
    pub fn broken_pins(&self, weights: &[f64]) -> Vec<String> {
        self.pins.broken(&self.all_values(weights))
    }

    pub fn all_values(&self, weights: &[f64]) -> Values {
        self.tunables.iter().zip(weights).map(|(it, &value)| (it.path.clone(), value.into())).collect()
    }

    /// Whether every scenario that holds without tuning still does.
    fn keeps_pins(&self, weights: &[f64]) -> bool {
        let broken = self.broken_pins(weights);
        broken.is_empty() || broken.iter().all(|file| self.broken_pins(&self.home()).contains(file))
    }

    pub fn find(&mut self, path: &str) -> Result<&mut Tunable> {
        let at = self.tunables.iter().position(|tunable| tunable.path == path);
        let unknown = || Error::unknown("tunable value", path, self.tunables.iter().map(|it| &it.path));
        let at = at.ok_or_else(unknown)?;
        Ok(&mut self.tunables[at])
    }

    pub fn home(&self) -> Weights {
        self.tunables.iter().map(Tunable::home).collect()
    }

    /// Whether every held value is where it has to be, and no scenario is broken.
    pub fn respects(&self, weights: &[f64]) -> bool {
        self.tunables
            .iter()
            .zip(weights)
            .all(|(tunable, &value)| tunable.held.is_none() || tunable.home() == value)
            && self.keeps_pins(weights)
    }

    /// Whether a value was in use during these plans and Acts. One that belongs to no plan, Act or Operate always is.
    pub fn bears_on(&self, path: &str, shares: &Metrics) -> bool {
        let mut acts = shares.keys().filter_map(|name| name.strip_prefix("act:"));
        let operates =
            |act| self.settings.get(&format!("acts.{act}.operates")).map_or(&[][..], |it| it.value.items());
        match path.split('.').collect::<Vec<_>>()[..] {
            ["plan", "plans", plan, ..] => shares.contains_key(&format!("plan:{plan}")),
            ["acts", act, ..] => acts.any(|used| used == act),
            ["operates", operate, ..] => acts.flat_map(operates).any(|used| used.as_text() == Some(operate)),
            _ => true,
        }
    }

    pub fn hand_set(&self) -> Weights {
        self.tunables.iter().map(|tunable| tunable.hand_set).collect()
    }

    /// A column for each set, of how far along its range each value is.
    pub fn places(&self, sets: &[Weights]) -> DMatrix<f64> {
        DMatrix::from_fn(self.tunables.len(), sets.len(), |at, set| self.tunables[at].place(sets[set][at]))
    }

    /// How far they are from the hand-set ones, in whole ranges, summed.
    pub fn distance(&self, weights: &[f64]) -> f64 {
        self.tunables.iter().zip(weights).map(|(tunable, &value)| tunable.shift(value).abs()).sum()
    }

    /// Those that differ from the hand-set ones.
    pub fn values(&self, weights: &[f64]) -> Values {
        let moved = self.tunables.iter().zip(weights).filter(|(tunable, value)| tunable.hand_set != **value);
        moved.map(|(tunable, &value)| (tunable.path.clone(), value.into())).collect()
    }

    /// Whether these are valid, and break no scenario.
    pub fn admits(&self, weights: &[f64]) -> bool {
        self.is_valid(weights) && self.keeps_pins(weights)
    }

    /// Whether the Methods accept these together.
    pub fn is_valid(&self, weights: &[f64]) -> bool {
        let recipe = Recipe { entity: self.values(weights), ..self.start.clone() };
        self.project.library.resolve(&recipe, Strictness::Strict, &mut Vec::new()).is_ok()
    }

    /// The nearest to these values.
    pub fn nearest_to(&self, values: &Values) -> Weights {
        self.nearest(&values.iter().filter_map(|(path, it)| Some((path.clone(), it.as_number()?))).collect())
    }

    /// The nearest to weights that were played, perhaps when the tunables or their ranges were different.
    pub fn nearest(&self, played: &Numbers) -> Weights {
        let nearest = |tunable: &Tunable| {
            let moved = played.get(&tunable.path).filter(|&&value| (value - tunable.hand_set).abs() > 1e-9);
            moved.map_or(tunable.hand_set, |&value| tunable.within_range(value))
        };
        self.tunables.iter().map(nearest).collect()
    }
}
