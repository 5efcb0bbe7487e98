//! What a goal's search has found, as of its last stage. All of it can be played again. Only whoever has the turn writes it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::stages::{Brief, Heeded, Stage};
use crate::files::{self, Stored};
use crate::tuning::play::Logbook;
use crate::tuning::search::{Played, Pool, Space, Verdicts};
use crate::tuning::{Goal, Playable};
use crate::{Result, Value, Values};

/// Everything that the runs are known to depend on.
#[derive(Default, Serialize, Deserialize)]
struct Basis {
    release: String,
    presets: Vec<String>,
    setup: Value,
    files: BTreeMap<String, u64>,
}

impl Basis {
    fn new(goal: &Goal, game: &dyn Playable) -> Self {
        let files = goal.project.library.sources.iter();
        let files = files.map(|(file, bytes)| (file.into(), xxh3_64(bytes))).collect();
        let release = env!("CARGO_PKG_VERSION").into();
        Self { release, presets: goal.presets().to_vec(), setup: game.setup(), files }
    }

    /// A preset that is new since then was not played, and nor was one that the goal has saved. So saving costs no runs.
    fn holds(&self, now: &Self, goal: &Goal) -> Result<bool> {
        let lineage = goal.project.library.lineage(&goal.mind, goal.presets())?;
        let is_its_own = |file: &str| {
            goal.project.file(file).is_some_and(|text| text.contains(&goal.signature()))
                && lineage.iter().all(|start| *start.file != *file)
        };
        let counts = |(file, _): &(&String, &u64)| {
            !file.starts_with("presets/") || self.files.contains_key(*file) && !is_its_own(file)
        };
        Ok((&self.release, &self.presets, &self.setup) == (&now.release, &now.presets, &now.setup)
            && self.files.iter().filter(counts).eq(now.files.iter().filter(counts)))
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Cache {
    #[serde(skip)]
    path: PathBuf,
    /// Whether the logbook on the disk goes with it.
    #[serde(skip)]
    is_stored: bool,
    basis: Basis,
    /// What was said before the first answer, if a stated budget's survey went by that.
    opening: Option<u64>,
    /// The best weights from before the last edit, until the search has caught up again.
    pub former: Option<Values>,
    /// How many lines the goal had at that edit. The runs that those tell of may be of another game.
    pub stale_lines: usize,
    pub pool: Pool,
    pub verdicts: Verdicts,
    /// How many stages have ended.
    pub stages: u64,
    /// Whether the one that opens is among them.
    pub is_open: bool,
    pub heeded: Heeded,
    pub under_way: Option<Stage>,
    /// Runs that have been earned, and that a slow game has had no time for.
    pub owed: usize,
    /// What a run took, in the last stage.
    pub run_s: f64,
    /// Whether that was at low priority, which on a busy machine makes any game seem slow.
    pub was_timed_in_background: bool,
    /// When its runs were last known to be of today's game.
    pub checked: Option<SystemTime>,
}

impl Stored for Cache {
    const FORMAT: &'static str = "hotwit search";
    const VERSION: u32 = 1;
}

/// One of the files that tuning keeps for a goal.
pub fn path(goal: &Goal, extension: &str) -> Result<PathBuf> {
    Ok(goal
        .project
        .storage()?
        .join(".hotwit/tuning")
        .join(&goal.mind)
        .join(format!("{}.{extension}", goal.name)))
}

impl Cache {
    /// The stored one, or one with no runs if that is missing, damaged or out of date.
    pub fn open(goal: &Goal, game: &dyn Playable, space: &Space) -> Result<Self> {
        let (path, basis) = (path(goal, "json")?, Basis::new(goal, game));
        let opening = || Brief::of(&goal.as_of(goal.book.opening())).map(|brief| brief.digest);
        let opening = space.budgets().are_stated().then(opening).transpose()?;
        // Fewer lines than it has seen means that the designer has started again.
        let lines = |it: &Self| it.under_way.as_ref().map_or(it.heeded.lines, |stage| stage.heeds.lines);
        let stored = Self::read(&path).ok().filter(|it| lines(it) <= goal.book.lines.len());
        Ok(match stored {
            Some(stored) if !(stored.basis.holds(&basis, goal)? && stored.pool.fits(space)) => {
                Self { path, basis, opening, ..stored }.after_an_edit(goal, space)
            }
            Some(stored) if stored.opening == opening => Self { path, is_stored: true, ..stored },
            _ => Self { path, basis, opening, pool: Pool::new(space, Values::new()), ..Self::default() },
        })
    }

    /// With none of its runs.
    pub fn after_an_edit(self, goal: &Goal, space: &Space) -> Self {
        let Self { path, basis, opening, pool, former, .. } = self;
        let former = former.or(Some(pool.leader).filter(|leader| !leader.is_empty()));
        // With a budget stated, the outcome must not depend on what the files were before.
        let leader = former.clone().filter(|_| opening.is_none()).unwrap_or_default();
        let stale_lines = goal.book.lines.len();
        Self { path, basis, opening, former, stale_lines, pool: Pool::new(space, leader), ..Self::default() }
    }

    /// The runs of the stage that is under way.
    pub fn logbook(&self) -> Logbook {
        Logbook::open(self.logbook_path())
    }

    /// Its pool, with those runs too.
    pub fn all_runs(&self, space: &Space) -> Pool {
        let mut pool = self.pool.clone();
        if self.is_stored {
            for (values, metrics, seed) in self.logbook().runs() {
                pool.note(space.nearest_to(values), Played { seed: Some(seed), metrics: metrics.clone() });
            }
        }
        pool
    }

    pub fn begin(&mut self, stage: Stage, space: &Space) -> Result<()> {
        if self.under_way.as_ref().is_some_and(|other| *other != stage) {
            self.pool = self.all_runs(space);
        }
        self.under_way = Some(stage);
        self.save()
    }

    pub fn end(&mut self, stage: Stage) -> Result<()> {
        self.is_open |= stage.opens;
        self.former.take_if(|_| self.opening.is_none() && stage.rounds > 0);
        (self.heeded, self.owed, self.under_way) = (stage.heeds, stage.leaves, None);
        self.stages += 1;
        self.save()?;
        files::empty(&self.logbook_path())
    }

    pub fn save(&mut self) -> Result<()> {
        if !std::mem::replace(&mut self.is_stored, true) {
            files::empty(&self.logbook_path())?;
        }
        files::write(&self.path, &self.to_json())
    }

    fn logbook_path(&self) -> PathBuf {
        self.path.with_extension("played")
    }
}
