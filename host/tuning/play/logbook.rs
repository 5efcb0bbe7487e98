//! Every unattended run of a command, written down as it ends. A search that was cut short asks for the same runs again,
//! and finds them here. They also show whether the game is still the one that played them.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::Players;
use crate::base::lock;
use crate::runtime::record::Metrics;
use crate::tuning::model::mean_and_spread;
use crate::{Error, Result, Values, files};

/// How many runs are played again: of a game that repeats itself, and of one that does not.
const EXACT_CHECKS: usize = 3;
const NOISY_CHECKS: usize = 12;
/// A shift of this many standard errors is no luck, even among dozens of metrics.
const CLEAR_SHIFT: f64 = 6.0;

/// Values, a seed, and how often the same had been asked for in its batch.
pub type Asked = (Values, u64, usize);

#[derive(Serialize, Deserialize)]
struct Line {
    /// A digest of all that it is known to have depended on.
    basis: u64,
    asked: Asked,
    /// The seed is another, if the first failed.
    played: (Metrics, u64),
}

pub struct Logbook {
    path: PathBuf,
    basis: u64,
    lines: Vec<Line>,
    places: HashMap<Asked, usize>,
    file: Mutex<Option<File>>,
}

impl Logbook {
    /// A line that was half written is passed over. Those of another basis are dropped.
    pub fn open(path: PathBuf, basis: u64) -> Result<Self> {
        let bytes = files::read(&path).unwrap_or_default();
        let all: Vec<Line> =
            bytes.split(|&byte| byte == b'\n').filter_map(|it| serde_json::from_slice(it).ok()).collect();
        let is_outdated = all.last().is_some_and(|line| line.basis != basis);
        let lines: Vec<_> = all.into_iter().filter(|line| line.basis == basis).collect();
        let places = lines.iter().enumerate().map(|(place, line)| (line.asked.clone(), place)).collect();
        let mut book = Self { path, basis, lines, places, file: Mutex::default() };
        if is_outdated {
            book.clear()?;
        }
        Ok(book)
    }

    pub fn clear(&mut self) -> Result<()> {
        (self.lines, self.places, self.file) = <_>::default();
        files::write(&self.path, &[])
    }

    pub fn find(&self, asked: &Asked) -> Option<(Metrics, u64)> {
        Some(self.lines[*self.places.get(asked)?].played.clone())
    }

    pub fn note(&self, asked: Asked, played: (Metrics, u64)) -> Result<()> {
        // In one write, and after any line that a crash has left unfinished.
        let text = format!("\n{}", serde_json::json!(Line { basis: self.basis, asked, played }));
        let mut held = lock(&self.file);
        let file = match &mut *held {
            Some(file) => file,
            none => none.insert(
                File::options()
                    .append(true)
                    .create(true)
                    .open(&self.path)
                    .map_err(Error::file(&self.path))?,
            ),
        };
        file.write_all(text.as_bytes()).map_err(Error::file(&self.path))
    }

    /// Plays some of its runs again. With none, nothing says that the game is the same.
    pub fn is_of_this_game(&self, players: &Players<'_>) -> Result<bool> {
        let repeated = self.lines.iter().find(|line| line.asked.2 > 0);
        let first =
            repeated.and_then(|Line { asked: (values, seed, _), .. }| self.find(&(values.clone(), *seed, 0)));
        let repeats = repeated.zip(first).is_some_and(|(again, first)| again.played == first);
        // From the last back, since the last are of the best weights.
        let count = if repeats { EXACT_CHECKS } else { NOISY_CHECKS };
        let known: Vec<_> =
            self.lines.iter().rev().step_by(self.lines.len().div_ceil(count).max(1)).collect();
        let again =
            players.play(&known.iter().map(|it| (it.asked.0.clone(), it.played.1)).collect::<Vec<_>>())?;

        let mut shifts = BTreeMap::<_, Vec<f64>>::new();
        for (line, (metrics, _)) in known.iter().zip(&again) {
            for (name, now) in metrics {
                shifts.entry(name).or_default().extend(line.played.0.get(name).map(|then| now - then));
            }
        }
        let is_clear = |shifts: &Vec<f64>| {
            let (mean, spread) = mean_and_spread(shifts);
            shifts.len() >= NOISY_CHECKS / 2
                && mean.abs() > CLEAR_SHIFT * spread / (shifts.len() as f64).sqrt()
        };
        let is_same = known.iter().zip(&again).all(|(line, again)| line.played == *again);
        Ok(!known.is_empty() && (is_same || !repeats && !shifts.values().any(is_clear)))
    }
}
