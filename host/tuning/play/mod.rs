//! How tuning plays a game that it knows nothing of.

mod command;
mod live;
mod logbook;
#[cfg(feature = "games")]
mod sample;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

pub use command::Command;
pub use logbook::Logbook;
use rayon::prelude::*;

use super::Goal;
use crate::base::lock;
use crate::runtime::record::Metrics;
use crate::{Error, Project, Result, Value, Values};

const FURTHER_TRIES: u64 = 2;

/// A game that can be played unattended.
pub trait Playable: Sync {
    /// Whatever decides its runs besides the project, the presets, the values and the seed: a level, say, and the
    /// game's version. Unattended runs are remembered for as long as this stays the same.
    fn setup(&self) -> Value;

    /// Whether it can change although its [`setup`](Self::setup) does not, as a program does whose data files change. Its
    /// runs are then written down as they end, and a few are played again before any is trusted.
    fn can_change_unseen(&self) -> bool {
        false
    }

    /// Makes a player, whose agents of the mind being tuned have these presets. Each worker thread gets one.
    fn player(&self, project: &Project, presets: &[String]) -> Result<Box<dyn Player + '_>>;
}

/// Plays one run after another, so it can keep a [`Host`](crate::Host) and [`reset`](crate::Host::reset) it.
pub trait Player: Send {
    /// Plays one run with these values on top of the presets. Earlier runs should have no effect on it.
    ///
    /// With [`Host::tally`](crate::Host::tally) among the metrics, stretches and Reviews can be tuned by too.
    fn play(&mut self, values: &Values, seed: u64) -> Result<Metrics>;
}

impl Goal {
    /// What it can play unattended without being handed a game: the project's [`Command`], or else a sample game.
    pub fn playable(&self) -> Option<Box<dyn Playable>> {
        let command = Command::of(self).map(|command| Box::new(command) as _);
        #[cfg(feature = "games")]
        let command = command.or_else(|| Some(Box::new(crate::games::Setup::of_goal(self)?) as _));
        command
    }
}

/// How far a search has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The unattended runs so far.
    pub played: usize,
    /// About how many there will be. It is never less than `played`.
    pub planned: usize,
}

pub type OnProgress<'a> = dyn Fn(Progress) + Sync + 'a;

/// Plays batches of runs on all threads.
pub struct Players<'a> {
    game: &'a dyn Playable,
    project: &'a Project,
    presets: &'a [String],
    idle: Mutex<Vec<Box<dyn Player + 'a>>>,
    on_progress: &'a OnProgress<'a>,
    stop: Option<&'a AtomicBool>,
    played: AtomicUsize,
    planned: usize,
    pub logbook: Option<Logbook>,
}

impl<'a> Players<'a> {
    pub fn new(game: &'a dyn Playable, tuner: &'a super::Tuner<'a>, planned: usize) -> Self {
        let (goal, on_progress, stop) = (tuner.goal, &*tuner.on_progress, tuner.stop);
        let (project, presets, (idle, played)) = (&goal.project, goal.presets(), <_>::default());
        Self { game, project, presets, idle, on_progress, stop, played, planned, logbook: None }
    }

    /// The metrics come in the order of the runs, whichever thread played them, each with its seed.
    ///
    /// A game that fails one run in a thousand would fail most searches, so a run that fails is tried on other seeds.
    pub fn play(&self, runs: &[(Values, u64)]) -> Result<Vec<(Metrics, u64)>> {
        let play = |(place, &(ref values, first)): (usize, &(Values, u64))| {
            let times_before = runs[..place].iter().filter(|it| it.1 == first && it.0 == *values).count();
            let asked = (values.clone(), first, times_before);
            if let Some(played) = self.logbook.as_ref().and_then(|book| book.find(&asked)) {
                self.count_one();
                return Ok(played);
            }
            let mut seed = first;
            loop {
                if self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed)) {
                    return Err(Error::refused("the search was stopped"));
                }
                match self.play_one(values, seed) {
                    Ok(metrics) => {
                        self.logbook
                            .iter()
                            .try_for_each(|book| book.note(asked.clone(), (metrics.clone(), seed)))?;
                        return Ok((metrics, seed));
                    }
                    Err(error) if seed.wrapping_sub(first) == FURTHER_TRIES => return Err(error),
                    Err(error) => tracing::warn!(target: "hotwit::tuning", "trying another seed: {error}"),
                }
                seed = seed.wrapping_add(1);
            }
        };
        runs.par_iter().enumerate().with_max_len(1).map(play).collect()
    }

    fn play_one(&self, values: &Values, seed: u64) -> Result<Metrics> {
        let idle = || lock(&self.idle);
        let spare = idle().pop();
        let mut player = spare.map_or_else(|| self.game.player(self.project, self.presets), Ok)?;
        let metrics = player.play(values, seed)?;
        idle().push(player);
        self.count_one();
        Ok(metrics)
    }

    fn count_one(&self) {
        let played = self.played.fetch_add(1, Ordering::Relaxed) + 1;
        (self.on_progress)(Progress { played, planned: self.planned.max(played) });
    }
}
