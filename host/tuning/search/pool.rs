//! The weight sets that have been played. It is only a cache: all of it can be played again, or read from the goal.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Space, Weights};
use crate::files::{self, Stored};
use crate::runtime::record::Metrics;
use crate::tuning::model::measure;
use crate::tuning::play::Logbook;
use crate::tuning::{Aim, Goal, Judgement};
use crate::{Result, Value, Values};

/// No further scores may follow a wish that is about no run, so it earns as much search as several would.
const VIEWINGS_IN_A_GENERAL_WISH: usize = 4;

#[derive(Serialize, Deserialize)]
pub struct Played {
    pub seed: u64,
    pub metrics: Metrics,
    /// Whether the designer has been given it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shown: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Set {
    pub weights: Weights,
    pub runs: Vec<Played>,
}

impl Set {
    pub fn amounts(&self, name: &str) -> Vec<f64> {
        self.runs.iter().filter_map(|run| measure(&run.metrics, name)).collect()
    }
}

/// Everything that the runs depended on.
#[derive(Default, Serialize, Deserialize)]
struct Basis {
    release: String,
    presets: Vec<String>,
    /// With no game to play, there is none.
    setup: Option<[Value; 1]>,
    files: BTreeMap<String, u64>,
}

impl Basis {
    fn new(goal: &Goal, setup: Option<Value>) -> Self {
        let files = goal.project.library.sources.iter();
        let files = files.map(|(file, bytes)| (file.into(), xxh3_64(bytes))).collect();
        let (release, setup) = (env!("CARGO_PKG_VERSION").into(), setup.map(|setup| [setup]));
        Self { release, presets: goal.presets().to_vec(), setup, files }
    }

    /// A preset that is new since then was not played, so saving one costs no runs.
    fn holds(&self, now: &Self) -> bool {
        let counts = |file: &String| self.files.contains_key(file) || !file.starts_with("presets/");
        (&self.release, &self.presets, &self.setup) == (&now.release, &now.presets, &now.setup)
            && self.files.iter().eq(now.files.iter().filter(|(file, _)| counts(file)))
    }
}

/// What a search was for.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    /// How many runs had been judged.
    pub viewings: usize,
    pub aims: BTreeMap<String, Aim>,
    /// It changes with any judgement or hold. It seeds the search, so the same scores give the same answers.
    pub digest: u64,
    /// It changes with the scenarios. They bound the search, and do not seed it.
    #[serde(default)]
    pins: u64,
}

impl Brief {
    pub fn new(goal: &Goal, space: &Space) -> Self {
        let mut said: Vec<Judgement> = goal.judgements().cloned().collect();
        for judgement in &mut said {
            if let Judgement::Score { note, .. } | Judgement::Stretch { note, .. } = judgement {
                note.clear();
            }
        }
        let holds: Vec<_> =
            space.tunables.iter().map(|tunable| tunable.held.map(|(value, _)| value)).collect();
        let digest =
            xxh3_64(&serde_json::to_vec(&(&goal.name, &said, holds, goal.aims())).unwrap_or_default());
        let general = said.iter().filter(|judgement| judgement.runs().is_empty()).count();
        Self {
            viewings: goal.viewings() + VIEWINGS_IN_A_GENERAL_WISH * general,
            aims: goal.aims().clone(),
            digest,
            pins: space.pins.digest(),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Pool {
    basis: Basis,
    /// How many lines the goal had.
    lines: usize,
    /// Of a game that can be played, the hand-set weights come first. Each has a run.
    pub sets: Vec<Set>,
    /// How many of the first sets were drawn without regard to any score. They say what is usual for a metric.
    pub surveyed: usize,
    /// For each tunable, whether moving it has ever changed a run.
    pub matters: Vec<bool>,
    /// Whether the same weights and seed have given the same run.
    pub repeats: bool,
    /// What has been learned of how much each weight matters to the stars, and to each aim.
    pub scales: BTreeMap<String, Vec<f64>>,
    pub searched_for: Brief,
    /// The weights that have been shown since then.
    pub shown: Vec<Weights>,
    /// The last recommendation, from which the next one's changes are told.
    pub recommended: Values,
}

impl Stored for Pool {
    const FORMAT: &'static str = "hotwit pool";
    const VERSION: u32 = 1;
}

fn path(goal: &Goal, is_live: bool) -> Result<PathBuf> {
    let file = format!("{}.{}", goal.name, if is_live { "live.json" } else { "json" });
    Ok(goal.project.storage()?.join(".hotwit/tuning").join(&goal.mind).join(file))
}

impl Pool {
    /// The stored pool, or one with no sets if that is missing, damaged or out of date.
    pub fn open(goal: &Goal, space: &Space, setup: Option<Value>) -> Result<Self> {
        let stored = Self::read(&path(goal, setup.is_none())?).unwrap_or_default();
        let (basis, lines) = (Basis::new(goal, setup), goal.book.lines);
        // Fewer lines than it has seen means that the designer has started again.
        let is_ours = stored.lines <= lines;
        if is_ours && stored.basis.holds(&basis) && stored.fits(space) {
            return Ok(Self { lines, ..stored });
        }
        let recommended = if is_ours { stored.recommended } else { Values::new() };
        Ok(Self { basis, lines, recommended, ..Self::default() })
    }

    /// The latest of the runs that exist, for a game that cannot be played unattended.
    pub fn of_live_runs(goal: &Goal, space: &Space, most: usize) -> Result<Self> {
        let (mut pool, mut brief) = (Self::open(goal, space, None)?, Brief::new(goal, space));
        // A run that has ended is news, and weights that have been shown may then be the best to show again.
        brief.digest ^= goal.live_runs().next_back().map_or(0, |seen| xxh3_64(seen.run.as_bytes()));
        let seen = goal.judgements().flat_map(Judgement::whole_runs).chain(goal.live_runs());
        let seen = seen.filter(|seen| !seen.weights.is_empty() || space.tunables.is_empty());
        let seen: indexmap::IndexMap<_, _> = seen.map(|seen| (&seen.run, seen)).collect();
        (pool.sets, pool.scales) = <_>::default();
        for seen in seen.values().skip(seen.len().saturating_sub(most)) {
            let at = pool.place_of(space.nearest(&seen.weights));
            pool.sets[at].runs.push(Played { seed: 0, metrics: seen.metrics.clone(), shown: true });
        }
        if pool.searched_for != brief {
            (pool.searched_for, pool.shown) = (brief, Vec::new());
        }
        (pool.surveyed, pool.matters) = (pool.sets.len(), vec![true; space.tunables.len()]);
        Ok(pool)
    }

    /// The runs that have been played on its basis. It is made if need be.
    pub fn logbook(&self, goal: &Goal) -> Result<Logbook> {
        let Basis { release, presets, setup, files } = &self.basis;
        let lineage = goal.project.library.lineage(&goal.mind, presets)?;
        let is_played =
            |file: &String| !file.starts_with("presets/") || lineage.iter().any(|it| *it.file == **file);
        let files: Vec<_> = files.iter().filter(|(file, _)| is_played(file)).collect();
        let basis = xxh3_64(&serde_json::to_vec(&(release, presets, setup, files)).unwrap_or_default());
        let path = path(goal, false)?.with_extension("played");
        if !path.exists() {
            files::write(&path, &[])?;
        }
        Logbook::open(path, basis)
    }

    /// With none of its runs.
    pub fn emptied(self) -> Self {
        Self { basis: self.basis, lines: self.lines, recommended: self.recommended, ..Self::default() }
    }

    pub fn save(&self, goal: &Goal) -> Result<()> {
        files::write(&path(goal, self.is_live())?, &self.to_json())
    }

    /// Keeps the stored pool although this preset has changed.
    pub fn overlook(goal: &Goal, preset_file: &str) -> Result<()> {
        let mut stored = Self::read(&path(goal, false)?).unwrap_or_default();
        stored.basis.files.remove(preset_file).map_or(Ok(()), |_| stored.save(goal))
    }

    pub fn is_live(&self) -> bool {
        self.basis.setup.is_none()
    }

    pub fn recommended_weights(&self, space: &Space) -> Weights {
        space.nearest(
            &self.recommended.iter().filter_map(|(path, it)| Some((path.clone(), it.as_number()?))).collect(),
        )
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

    pub fn surveyed_amounts(&self, name: &str) -> Vec<f64> {
        self.sets[..self.surveyed].iter().flat_map(|set| set.amounts(name)).collect()
    }

    fn fits(&self, space: &Space) -> bool {
        let fits = |set: &Set| {
            set.weights.len() == space.tunables.len()
                && !set.runs.is_empty()
                && space.tunables.iter().zip(&set.weights).all(|(tunable, &value)| tunable.allows(value))
        };
        (1..=self.sets.len()).contains(&self.surveyed)
            && self.matters.len() == space.tunables.len()
            && self.sets.iter().all(fits)
    }
}
