//! The values that may be moved for one scenario's agent, and whom else each would move for.

use std::collections::BTreeMap;

use super::Move;
use crate::methods::Recipe;
use crate::tuning::search::{Space, Tunable};
use crate::{Layer, Project, Result, Setting, Values};

/// More than a range has round values.
const PLACES: u32 = 1000;

/// By dial, how many notches it is turned: below 0 for a lower value. One that is left alone is left out.
pub type Turns = BTreeMap<usize, i32>;

/// A tunable, with a notch for each round value in its range.
pub struct Dial {
    tunable: Tunable,
    /// Where the agent has it from.
    setting: Setting,
    preset: Option<String>,
    /// The nearest first.
    below: Vec<f64>,
    above: Vec<f64>,
}

pub struct Dials {
    pub mind: String,
    pub all: Vec<Dial>,
    /// The PATHs at which the agent has a value of its own, which no change to the files would reach.
    pub hidden: Vec<String>,
}

impl Dial {
    fn new(tunable: Tunable, setting: Setting, preset: Option<String>) -> Self {
        let mut round: Vec<_> =
            (0..=PLACES).map(|nth| tunable.value_at(f64::from(nth) / f64::from(PLACES))).collect();
        round.dedup();
        let below = round.iter().rev().copied().filter(|&value| value < tunable.hand_set).collect();
        let above = round.iter().copied().filter(|&value| value > tunable.hand_set).collect();
        Self { tunable, setting, preset, below, above }
    }

    fn value(&self, notches: i32) -> f64 {
        (if notches < 0 { &self.below } else { &self.above })[notches.unsigned_abs() as usize - 1]
    }

    /// As far as it turns each way, if it turns that way at all.
    pub fn ends(&self) -> impl Iterator<Item = i32> + use<> {
        [-(self.below.len() as i32), self.above.len() as i32].into_iter().filter(|&end| end != 0)
    }

    /// This many even steps to each end.
    pub fn steps(&self, count: i32) -> Vec<i32> {
        let mut steps: Vec<_> =
            self.ends().flat_map(|end| (1..=count).map(move |nth| part(end, nth, count))).collect();
        steps.dedup();
        steps
    }
}

/// A share of a turn, rounded away from no turn.
pub fn part(notches: i32, share: i32, of: i32) -> i32 {
    notches.signum() * ((notches.abs() * share + of - 1) / of)
}

impl Dials {
    pub fn new(project: &Project, agent: &Recipe) -> Result<Self> {
        let Recipe { mind, presets, entity, .. } = agent;
        let settings = project.settings(mind, presets, entity)?;
        let mut dials = Self { mind: mind.clone(), all: Vec::new(), hidden: Vec::new() };
        if !settings.values().any(|setting| setting.tunable) {
            return Ok(dials);
        }
        let files = &project.library.mind(mind)?.presets;
        for tunable in Space::new(project, mind, presets)?.tunables {
            match settings.get(&tunable.path).filter(|it| it.layer != Layer::Entity) {
                Some(setting) => {
                    let preset =
                        files.values().find(|it| *it.file == setting.source).map(|it| it.name.clone());
                    dials.all.push(Dial::new(tunable, setting.clone(), preset));
                }
                None => dials.hidden.push(tunable.path),
            }
        }
        Ok(dials)
    }

    /// For each dial, whether saving another value for it would change what an agent of this recipe has.
    pub fn reach(&self, project: &Project, recipe: &Recipe) -> Vec<bool> {
        let settings = project.settings(&recipe.mind, &recipe.presets, &recipe.entity).unwrap_or_default();
        let reaches = |dial: &Dial| {
            let path = &dial.tunable.path;
            let method = path.split('.').next().unwrap_or_default();
            let parent = |mind: &&String| project.library.minds.get(*mind)?.parents.get(method);
            let mut lineage =
                std::iter::successors(Some(&recipe.mind), parent).take(project.library.minds.len());
            let is_from_there =
                |own: &Setting| (own.layer, &own.source) == (dial.setting.layer, &dial.setting.source);
            lineage.any(|mind| *mind == self.mind) && settings.get(path).is_some_and(is_from_there)
        };
        self.all.iter().map(reaches).collect()
    }

    /// Those that are within a reach.
    pub fn values(&self, turns: &Turns, reach: &[bool]) -> Values {
        let reached = turns
            .iter()
            .filter(|&(&dial, _)| reach[dial])
            .map(|(&dial, &notches)| (&self.all[dial], notches));
        reached.map(|(dial, notches)| (dial.tunable.path.clone(), dial.value(notches).into())).collect()
    }

    pub fn moves(&self, turns: &Turns) -> Vec<Move> {
        let moved = turns.iter().map(|(&dial, &notches)| {
            let dial @ Dial { tunable, preset, .. } = &self.all[dial];
            Move {
                path: tunable.path.clone(),
                from: tunable.hand_set,
                to: dial.value(notches),
                preset: preset.clone(),
            }
        });
        moved.collect()
    }

    /// How many values it moves, and then how far. The shares of their ranges are squared, so that two values which go
    /// half way are less than one that goes all the way and one that hardly moves.
    pub fn size(&self, turns: &Turns) -> (usize, u64) {
        let shifts =
            turns.iter().map(|(&dial, &notches)| self.all[dial].tunable.shift(self.all[dial].value(notches)));
        (turns.len(), (shifts.map(|shift| shift * shift).sum::<f64>() * 1e12) as u64)
    }
}
