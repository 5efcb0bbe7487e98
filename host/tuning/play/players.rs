//! Plays batches of unattended runs, many at once.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Logbook, Playable, Player};
use crate::base::lock;
use crate::runtime::record::Metrics;
use crate::tuning::Goal;
use crate::{Error, Result, Values};

const FURTHER_TRIES: u64 = 2;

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

pub struct Players<'a> {
    game: &'a dyn Playable,
    goal: &'a Goal,
    /// Otherwise rayon's are used.
    threads: Option<ThreadPool>,
    idle: Mutex<Vec<Box<dyn Player + 'a>>>,
    on_progress: &'a OnProgress<'a>,
    is_stopped: &'a (dyn Fn() -> bool + Sync),
    played: AtomicUsize,
    planned: AtomicUsize,
    /// What each run has taken.
    times_s: Mutex<Vec<f64>>,
    pub logbook: Option<Logbook>,
}

impl<'a> Players<'a> {
    pub fn new(
        game: &'a dyn Playable,
        goal: &'a Goal,
        on_progress: &'a OnProgress<'a>,
        is_stopped: &'a (dyn Fn() -> bool + Sync),
    ) -> Result<Self> {
        let threads = game.at_once().map(|count| ThreadPoolBuilder::new().num_threads(count).build());
        let threads = threads.transpose().map_err(|cause| Error::refused(cause.to_string()))?;
        let (idle, played, planned, times_s) = <_>::default();
        Ok(Self {
            game,
            goal,
            threads,
            idle,
            on_progress,
            is_stopped,
            played,
            planned,
            times_s,
            logbook: None,
        })
    }

    /// How many runs it plays at once.
    pub fn width(&self) -> usize {
        self.threads.as_ref().map_or_else(rayon::current_num_threads, ThreadPool::current_num_threads)
    }

    /// Notes that about so many runs are to come.
    pub fn expect(&self, runs: usize) {
        self.planned.store(self.played.load(Ordering::Relaxed) + runs, Ordering::Relaxed);
    }

    /// The median time of the runs since this was last asked. The first of a game may take far longer.
    pub fn take_run_s(&self) -> Option<f64> {
        let mut times_s = std::mem::take(&mut *lock(&self.times_s));
        times_s.sort_by(f64::total_cmp);
        times_s.get(times_s.len().checked_sub(1)? / 2).copied()
    }

    /// The metrics come in the order of the runs, whichever thread played them, each with its seed.
    pub fn play(&self, runs: &[(Values, u64)]) -> Result<Vec<(Metrics, u64)>> {
        let play = |(place, &(ref values, seed)): (usize, &(Values, u64))| {
            let times_before = runs[..place].iter().filter(|it| it.1 == seed && it.0 == *values).count();
            let asked = (values.clone(), seed, times_before);
            let played = match self.logbook.as_ref().and_then(|book| book.find(&asked)) {
                Some(played) => played,
                None => {
                    let played = self.play_or_try_again(values, seed)?;
                    self.logbook.iter().try_for_each(|book| book.note(&asked, &played))?;
                    played
                }
            };
            let count = self.played.fetch_add(1, Ordering::Relaxed) + 1;
            (self.on_progress)(Progress {
                played: count,
                planned: self.planned.load(Ordering::Relaxed).max(count),
            });
            Ok(played)
        };
        let all = || runs.par_iter().enumerate().with_max_len(1).map(play).collect();
        self.threads.as_ref().map_or_else(all, |threads| threads.install(all))
    }

    /// For a run that has come out in two ways.
    pub fn check_luck(&self, (values, seed): &(Values, u64)) -> Result<()> {
        // Runs that a fault has spoilt must not be found there again.
        self.game.check_luck(values, *seed).inspect_err(|_| drop(self.logbook.as_ref().map(Logbook::clear)))
    }

    /// A game that fails one run in a thousand would fail most searches, so a run that fails is tried on other seeds.
    fn play_or_try_again(&self, values: &Values, first: u64) -> Result<(Metrics, u64)> {
        let mut seed = first;
        loop {
            if (self.is_stopped)() {
                return Err(Error::refused("the search was stopped"));
            }
            match self.play_one(values, seed) {
                Ok(metrics) => return Ok((metrics, seed)),
                Err(error) if seed.wrapping_sub(first) == FURTHER_TRIES => return Err(error),
                Err(error) => {
                    let error = error.to_string();
                    tracing::warn!(target: "hotwit::tuning", "trying another seed: {}", error.lines().next().unwrap_or_default());
                }
            }
            seed = seed.wrapping_add(1);
        }
    }

    fn play_one(&self, values: &Values, seed: u64) -> Result<Metrics> {
        let spare = lock(&self.idle).pop();
        let mut player =
            spare.map_or_else(|| self.game.player(&self.goal.project, self.goal.presets()), Ok)?;
        let began = Instant::now();
        let mut metrics = player.play(values, seed)?;
        lock(&self.times_s).push(began.elapsed().as_secs_f64());
        lock(&self.idle).push(player);
        metrics.retain(|_, amount| amount.is_finite());
        Ok(metrics)
    }
}
