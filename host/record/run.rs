//! A stored run: a recording, with what a score needs to know about it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Course, Recording};
use crate::files::{self, Stored};
use crate::{Error, Project, Result, Value};

/// What a game measured about a run, by name.
pub type Metrics = BTreeMap<String, f64>;

/// A recorded stretch of play that a designer can score. Runs are kept in the project's `.hotwit/runs/`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The mind that a score for it would tune.
    pub mind: Option<String>,
    /// The goal that it was played for, if tuning chose it.
    pub goal: Option<String>,
    /// The tunable values that were played, by PATH.
    pub weights: BTreeMap<String, f64>,
    /// How it went.
    pub metrics: Metrics,
    /// Whatever its game needs in order to make the same frames again.
    pub setup: Value,
    /// What its agents did when.
    pub course: Course,
    /// What a replay needs, if it was recorded.
    pub recording: Option<Recording>,
}

impl Stored for Run {
    const FORMAT: &'static str = "hotwit run";
    const VERSION: u32 = 1;
}

fn folder(project: &Project) -> Result<PathBuf> {
    Ok(project.storage()?.join(".hotwit").join("runs"))
}

impl Run {
    /// A run of a mind that has nothing but its metrics yet.
    pub fn of(mind: &str, metrics: Metrics) -> Self {
        Self { mind: Some(mind.into()), metrics, ..Self::default() }
    }

    /// A run of no particular mind, with no metrics yet.
    pub fn new(recording: Recording) -> Self {
        Self { recording: Some(recording), ..Self::default() }
    }

    /// The game's metrics, and the [`Course::tally`].
    pub fn measures(&self) -> Metrics {
        self.course.tally().into_iter().chain(self.metrics.clone()).collect()
    }

    /// Stores it, and gives its id. The id comes from the contents, so no other run can ever have it.
    pub fn save(&self, project: &Project) -> Result<String> {
        if let Some((name, value)) =
            self.metrics.iter().chain(&self.weights).find(|(_, value)| !value.is_finite())
        {
            return Err(Error::refused(format!(
                "`{name}` is {value}; a run's metrics and weights must be finite"
            )));
        }
        let bytes = self.to_json();
        let mind =
            self.mind.as_deref().filter(|mind| files::check_name("run", mind).is_ok() && mind.len() < 80);
        let id = format!("{}-{:012x}", mind.unwrap_or("run"), xxhash_rust::xxh3::xxh3_64(&bytes) >> 16);
        files::write(&folder(project)?.join(format!("{id}.json")), &bytes).map(|()| id)
    }

    /// Reads a stored run.
    pub fn load(project: &Project, id: &str) -> Result<Self> {
        files::check_name("run", id)?;
        let path = folder(project)?.join(format!("{id}.json"));
        if !path.exists() {
            return Err(Error::refused(crate::error::unknown("run", id, Self::list(project)?)));
        }
        Self::read(&path)
    }

    /// The ids of the stored runs, newest first.
    pub fn list(project: &Project) -> Result<Vec<String>> {
        let entries = std::fs::read_dir(folder(project)?).into_iter().flatten().flatten();
        let runs = entries.filter_map(|entry| {
            let id = entry.file_name().to_str()?.strip_suffix(".json")?.to_owned();
            Some((entry.metadata().ok()?.modified().ok()?, id))
        });
        let mut runs: Vec<_> = runs.collect();
        runs.sort();
        Ok(runs.into_iter().rev().map(|(_, id)| id).collect())
    }
}
