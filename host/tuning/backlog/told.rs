//! What the designer has been told and shown. The search never reads it, so asking changes nothing that it finds.

use serde::{Deserialize, Serialize};

use super::cache::path;
use crate::files::{self, Stored};
use crate::tuning::Goal;
use crate::tuning::search::Weights;
use crate::{Result, Values};

#[derive(Default, Serialize, Deserialize)]
pub struct Told {
    /// How many lines the goal had.
    lines: usize,
    /// The last recommendation, from which the next one's changes are told.
    pub recommended: Values,
    /// A digest of the answers that `sets` have been shown since.
    pub digest: u64,
    pub sets: Vec<Weights>,
    /// Of the unattended runs that have been shown.
    pub seeds: Vec<u64>,
}

impl Stored for Told {
    const FORMAT: &'static str = "hotwit told";
    const VERSION: u32 = 1;
}

impl Told {
    pub fn open(goal: &Goal, digest: u64) -> Result<Self> {
        let lines = goal.book.lines.len();
        // Fewer lines than it has seen means that the designer has started again.
        let stored = Self::read(&path(goal, "told")?).ok().filter(|it| it.lines <= lines).unwrap_or_default();
        let sets = if stored.digest == digest { stored.sets } else { Vec::new() };
        let recommended = if goal.is_blank() { Values::new() } else { stored.recommended };
        Ok(Self { lines, recommended, digest, sets, seeds: stored.seeds })
    }

    pub fn save(&self, goal: &Goal) -> Result<()> {
        files::write(&path(goal, "told")?, &self.to_json())
    }
}
