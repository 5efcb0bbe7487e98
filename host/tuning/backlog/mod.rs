//! Works through the search that a goal's answers have earned, in stages, and keeps what it finds.

mod cache;
mod check;
mod stages;
mod told;
mod turn;

use std::sync::atomic::Ordering;
use std::time::{Instant, SystemTime};

pub use cache::Cache;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
pub use stages::Brief;
use stages::Stage;
use thread_priority::{ThreadPriority, set_current_thread_priority};
pub use told::Told;
use turn::Turn;

use super::play::Players;
use super::policy::{Budgets, Policy};
use super::search::{GREETING_RUNS, Reckoning, SEEDS, Search};
use super::{Goal, Playable, Tuner};
use crate::{Error, Result};

/// In the background, known runs are played again no more often than once in so many runs' time.
const RUNS_BETWEEN_CHECKS: f64 = 30.0;

pub const CHANGED: &str =
    "The game or the project has changed, so the search has begun again. Earlier scores still count.";

/// How far a search goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Until every answer has been heeded, and through the rest if that is quickly played.
    Due,
    /// The same, but a slow game's is left to the background once it has had a round.
    Quick,
    All,
    /// Until another search wants the goal, or the designer has been away for long.
    Background,
}

impl Tuner<'_> {
    /// Plays all the unattended runs that the goal has earned. It takes over from a search in the background.
    pub fn search(&self) -> Result<()> {
        self.catch_up(Extent::All)
    }

    /// The same at low priority, with a core left free, for a thread or a process that nobody waits for. It ends early
    /// if another search of the goal begins. [`failure`](Self::failure) tells of an error.
    pub fn search_in_background(&self) -> Result<()> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = rayon::ThreadPoolBuilder::new().num_threads(cores.saturating_sub(1).max(1));
        // Where the system refuses, the search is as right, only less polite.
        let threads =
            threads.start_handler(|_| drop(set_current_thread_priority(ThreadPriority::Min))).build();
        threads
            .map_err(|cause| Error::refused(cause.to_string()))?
            .install(|| self.catch_up(Extent::Background))
    }

    /// Ends any search of the goal that is in the background, in any process, once its runs under way have ended.
    pub fn stop_background(&self) -> Result<()> {
        Turn::ask_for(self.goal).map(drop)
    }

    /// Whether the goal has earned unattended runs that have not been played.
    pub fn is_behind(&self) -> Result<bool> {
        let Some(game) = self.game else { return Ok(false) };
        let cache = Cache::open(self.goal, game, &self.goal.space()?)?;
        let policy = Policy::new(&self.goal.project, Budgets::default())?;
        Ok(Stage::next(self.goal, &cache, &policy.plan, 1)?.is_some())
    }

    /// Why the last search in the background failed, if it did.
    pub fn failure(&self) -> Option<String> {
        Turn::failure(self.goal)
    }

    pub(super) fn catch_up(&self, extent: Extent) -> Result<()> {
        let Some(game) = self.game else { return Ok(()) };
        let turn = Turn::ask_for(self.goal)?.wait()?;
        let is_background = extent == Extent::Background;
        let is_stopped = || {
            self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed)) || is_background && turn.is_wanted()
        };
        if !is_background {
            return self.work(self.goal, game, extent, &is_stopped);
        }
        // Answers may have come during the wait.
        let goal = Goal::open(&self.goal.project, &self.goal.mind, &self.goal.name)?;
        match self.work(&goal, game, extent, &is_stopped) {
            Err(_) if is_stopped() => Ok(()),
            Err(error) => turn.note_failure(&error).and(Err(error)),
            Ok(()) => Ok(()),
        }
    }

    fn work(
        &self,
        goal: &Goal,
        game: &dyn Playable,
        extent: Extent,
        is_stopped: &(dyn Fn() -> bool + Sync),
    ) -> Result<()> {
        let (began, space) = (Instant::now(), goal.space()?);
        let usual = Policy::new(&goal.project, Budgets::default())?.plan;
        let mut players = Players::new(game, goal, &*self.on_progress, is_stopped)?;
        let mut cache = Cache::open(goal, game, &space)?;

        let since_s = cache.checked.and_then(|then| then.elapsed().ok()).map(|it| it.as_secs_f64());
        let is_fresh = since_s.is_some_and(|since_s| since_s < RUNS_BETWEEN_CHECKS * cache.run_s);
        if game.can_change_unseen() && !(extent == Extent::Background && is_fresh) {
            if check::has_changed(&mut cache, &space, &players)? {
                tracing::warn!(target: "hotwit::tuning", "{CHANGED}");
                cache = cache.after_an_edit(goal, &space);
            }
            cache.checked = Some(SystemTime::now());
            cache.save()?;
        }
        if extent != Extent::Background && cache.was_timed_in_background {
            let mut run_s = players.take_run_s();
            if run_s.is_none() && cache.run_s * usual.first_runs() as f64 > usual.patience_s {
                players.play(&[(space.values(&space.hand_set()), SEEDS.start)])?;
                run_s = players.take_run_s();
            }
            cache.run_s = run_s.unwrap_or(cache.run_s);
        }
        while let Some(stage) = Stage::next(goal, &cache, &usual, players.width())? {
            let is_heeded = || Brief::of(goal).map(|brief| !stage.is_due && brief == cache.heeded.brief);
            let round_s = cache.run_s * usual.runs_per_round() as f64 / players.width() as f64;
            let is_slow = !space.budgets().are_stated() && round_s > usual.patience_s;
            let is_over = match extent {
                Extent::Quick if is_slow && cache.heeded.brief.is_near(goal) => true,
                Extent::Due | Extent::Quick => is_heeded()?,
                Extent::All => false,
                Extent::Background => began.elapsed().as_secs_f64() > usual.idle_s,
            };
            if is_over {
                return Ok(());
            }
            cache.begin(stage.clone(), &space)?;
            players.logbook = Some(cache.logbook());
            play(goal, &stage, &mut cache, &players)?;
            if let Some(run_s) = players.take_run_s() {
                (cache.run_s, cache.was_timed_in_background) = (run_s, extent == Extent::Background);
            }
            cache.end(stage)?;
        }
        cache.former.take().map_or(Ok(()), |_| cache.save())
    }
}

/// A stage that is stopped begins again from the pool that was saved, and asks for the same runs.
fn play(now: &Goal, stage: &Stage, cache: &mut Cache, players: &Players<'_>) -> Result<()> {
    let goal = &now.as_of(stage.heeds.lines);
    let (space, policy) = (&goal.space()?.pinned()?, &Policy::new(&goal.project, stage.budgets)?);
    let (plan, is_ample) = (&policy.plan, cache.pool.unattended().count() >= policy.plan.ample_runs.into());
    let (planned, runs_left) = stage.runs(plan);
    players.expect(planned);
    space.pins.recall(&cache.verdicts);

    let seed = stage.seed ^ cache.stages;
    let random = Pcg64Mcg::seed_from_u64(seed);
    if stage.greets && cache.pool.sets.is_empty() {
        Search { space, plan, players, pool: &mut cache.pool, random: random.clone(), runs_left }.greet()?;
        cache.save()?;
    }
    let runs_left = runs_left.map(|runs| runs.saturating_sub(GREETING_RUNS * usize::from(stage.greets)));
    let mut search = Search { space, plan, players, pool: &mut cache.pool, random, runs_left };
    if stage.surveys {
        search.survey()?;
    } else if stage.rounds > 0 && goal.is_blank() {
        search.explore(planned)?;
    } else if stage.rounds > 0 {
        // While runs are scarce, those that were watched are not played again.
        let judged = if is_ample || runs_left.is_none() { plan.first_sets.into() } else { 0 };
        search.adopt(goal.judgements().rev().take(judged))?;
        search.widen()?;
        let mut aimed_at = goal.aims().keys().filter(|metric| now.aims().contains_key(*metric));
        if let Some(metric) = aimed_at.find(|metric| !search.pool.has_reported(metric)) {
            return Err(Error::refused(format!("no run has reported `{metric}`, so it cannot be aimed at")));
        }
        check::has_the_watched_metrics(now, space, search.pool)?;
        let reckoning = Reckoning::new(goal, space, policy, search.pool)?;
        for _ in 0..stage.rounds {
            search.round(&reckoning)?;
        }
        if stage.is_aiming {
            search.settle(&reckoning)?;
        }
        search.prove(&reckoning)?;
    }
    cache.verdicts = space.pins.verdicts_on(cache.pool.sets.iter().map(|set| space.all_values(&set.weights)));
    Ok(())
}
