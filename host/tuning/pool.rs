//! The weight sets that have been played unattended. It is only a cache: all of it can be played again.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Goal;
use super::space::{Measures, Space, Weights};
use crate::files::{self, Stored};
use crate::{Result, Value, Values};

#[derive(Serialize, Deserialize)]
pub struct Set {
    pub weights: Weights,
    pub runs: Vec<Measures>,
    /// Whether it has been shown since the last score.
    pub shown: bool,
}

/// Everything that the runs depended on.
#[derive(Default, Serialize, Deserialize)]
struct Basis {
    release: String,
    presets: Vec<String>,
    setup: Value,
    files: BTreeMap<String, u64>,
}

impl Basis {
    fn new(goal: &Goal, setup: Value) -> Self {
        let files = goal.project.library.sources.under("", "");
        let files = files.map(|(file, _, text)| (file.into(), xxh3_64(text.as_bytes()))).collect();
        Self { release: env!("CARGO_PKG_VERSION").into(), presets: goal.presets().to_vec(), setup, files }
    }

    /// A preset that is new since then was not played, so saving one costs no runs.
    fn holds(&self, now: &Self) -> bool {
        let counts = |file: &String| self.files.contains_key(file) || !file.starts_with("presets/");
        (&self.release, &self.presets, &self.setup) == (&now.release, &now.presets, &now.setup)
            && self.files.iter().eq(now.files.iter().filter(|(file, _)| counts(file)))
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Pool {
    basis: Basis,
    /// The hand-set weights come first.
    pub sets: Vec<Set>,
    /// How many of the first sets were drawn without regard to any score. They say what is usual for a metric.
    pub surveyed: usize,
    /// For each tunable, whether moving it has ever changed a run.
    pub matters: Vec<bool>,
    /// How many scores there were at the last search, and their digest.
    pub searched_for: (usize, u64),
    /// How many runs have been shown since then.
    pub trials: u64,
    /// The last recommendation, from which the next one's changes are told.
    pub recommended: Values,
}

impl Stored for Pool {
    const FORMAT: &'static str = "hotwit pool";
    const VERSION: u32 = 1;
}

fn path(goal: &Goal) -> Result<PathBuf> {
    Ok(goal.project.storage()?.join(".hotwit/tuning").join(&goal.mind).join(format!("{}.json", goal.name)))
}

impl Pool {
    /// The stored pool, or one with no sets if that is missing, damaged or out of date.
    pub fn open(goal: &Goal, space: &Space, setup: Value) -> Result<Self> {
        let (stored, basis) = (Self::read(&path(goal)?).unwrap_or_default(), Basis::new(goal, setup));
        // Fewer scores than it has seen means that the designer has started again.
        let is_ours = stored.searched_for.0 <= goal.scores.len() + goal.withdrawn;
        if is_ours && stored.basis.holds(&basis) && stored.fits(space) {
            return Ok(stored);
        }
        let recommended = if is_ours { stored.recommended } else { Values::new() };
        Ok(Self { basis, recommended, ..Self::default() })
    }

    pub fn save(&self, goal: &Goal) -> Result<()> {
        files::write(&path(goal)?, &self.to_json())
    }

    /// Keeps the stored pool although this preset has changed.
    pub fn overlook(goal: &Goal, preset_file: &str) -> Result<()> {
        let mut stored = Self::read(&path(goal)?).unwrap_or_default();
        stored.basis.files.remove(preset_file).map_or(Ok(()), |_| stored.save(goal))
    }

    /// The place of the set with these weights, which is added if need be.
    pub fn place_of(&mut self, weights: Weights) -> usize {
        self.sets.iter().position(|set| set.weights == weights).unwrap_or_else(|| {
            self.sets.push(Set { weights, runs: Vec::new(), shown: false });
            self.sets.len() - 1
        })
    }

    /// Fills it with the scored runs alone, for a game that cannot be played unattended.
    pub fn fill_from_scores(&mut self, goal: &Goal, space: &Space) {
        self.sets.clear();
        self.place_of(space.hand_set());
        for score in goal.scores.values() {
            let weights = space.nearest(&score.weights);
            if space.admits(&weights) {
                let place = self.place_of(weights);
                self.sets[place].runs.push(space.measures(&score.metrics));
            }
        }
        (self.surveyed, self.matters) = (self.sets.len(), vec![true; space.tunables.len()]);
    }

    fn fits(&self, space: &Space) -> bool {
        let fits = |set: &Set| {
            set.weights.len() == space.tunables.len()
                && set.runs.iter().all(|run| run.len() == space.metrics.len())
                && space.tunables.iter().zip(&set.weights).all(|(tunable, &value)| tunable.allows(value))
        };
        (1..=self.sets.len()).contains(&self.surveyed)
            && self.matters.len() == space.tunables.len()
            && self.sets.iter().all(fits)
    }
}
