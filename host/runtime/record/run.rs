//! A stored run: a recording, with what a score needs to know about it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Course, Recording};
use crate::base::with_room;
use crate::files::{self, Stored};
use crate::{Error, Result, Value};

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
    /// The tunable values that were played, by PATH. There are none if they were changed in the course of it.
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
    const VERSION: u32 = 2;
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

    /// As gzipped JSON. It holds the project's own files too, so it replays anywhere.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.checked_json().map(|json| files::gzip(&json))
    }

    /// Reads what [`Run::to_bytes`] gave, in this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::unpack("the run", bytes)
    }

    pub(super) fn unpack(file: &str, bytes: &[u8]) -> Result<Self> {
        with_room(|| Self::from_json(file, &files::gunzip(file, bytes)?))
    }

    /// Refuses to write what could not be read again.
    pub(super) fn checked_json(&self) -> Result<Vec<u8>> {
        if let Some((name, value)) =
            self.metrics.iter().chain(&self.weights).find(|(_, value)| !value.is_finite())
        {
            return Err(Error::refused(format!(
                "`{name}` is {value}; a run's metrics and weights must be finite"
            )));
        }
        let json = self.to_json();
        files::check_stored_size("the run", json.len() as u64)?;
        Ok(json)
    }
}
