//! Answers a goal's two questions: what to show next, and what is best so far.

use std::sync::atomic::AtomicBool;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use serde::Serialize;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::play::{OnProgress, Players};
use super::policy::{Policy, Tally};
use super::pool::Pool;
use super::search::Search;
use super::space::Space;
use super::study::Study;
use super::{Goal, Playable, Progress};
use crate::{Error, Result, Value, Values};

/// The seeds of the runs that are shown are short enough to type.
const SHOWN_SEEDS: std::ops::Range<u64> = 100_000..1_000_000;

/// Searches a mind's weights for what a [`Goal`]'s scores favour.
///
/// The first question after a new score plays a few hundred runs on rayon's threads, and keeps them under
/// `.hotwit/tuning/`; later ones are quick. Answers do not depend on the number of threads.
pub struct Tuner<'a> {
    pub(super) goal: &'a Goal,
    pub(super) game: Option<&'a dyn Playable>,
    pub(super) on_progress: Box<OnProgress<'a>>,
    pub(super) stop: Option<&'a AtomicBool>,
}

/// The run most worth scoring next.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// The values to play, on top of the goal's presets.
    pub values: Values,
    /// A fresh seed to play them with.
    pub seed: u64,
}

/// The best weights so far.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recommendation {
    /// Those that differ from the goal's presets. [`Edit::Tune`](crate::Edit::Tune) gives them to live agents.
    pub values: Values,
    /// How they differ from the last recommendation.
    pub changes: Vec<Change>,
    /// Why it should not be trusted yet, in words for the designer.
    pub caveat: Option<String>,
}

/// A value that has moved.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Its PATH.
    pub path: String,
    /// What it was.
    pub from: f64,
    /// What it is now.
    pub to: f64,
}

impl<'a> Tuner<'a> {
    /// A tuner with no game to play. It can only choose among the weights of the scored runs.
    pub fn new(goal: &'a Goal) -> Self {
        Self { goal, game: None, on_progress: Box::new(|_| {}), stop: None }
    }

    /// Lets it search by playing this game unattended.
    #[must_use]
    pub fn playing(self, game: &'a dyn Playable) -> Self {
        Self { game: Some(game), ..self }
    }

    /// Calls this after each unattended run, from any thread.
    #[must_use]
    pub fn on_progress(self, report: impl Fn(Progress) + Sync + 'a) -> Self {
        Self { on_progress: Box::new(report), ..self }
    }

    /// Gives up, with an error and with nothing changed, once this is true.
    #[must_use]
    pub fn until(self, stop: &'a AtomicBool) -> Self {
        Self { stop: Some(stop), ..self }
    }

    /// The run most worth scoring next. Asked again before a score comes, it gives another.
    pub fn next_trial(&self) -> Result<Trial> {
        if self.game.is_none() {
            return Err(Error::refused("choosing a run to show needs a game that can be played unattended"));
        }
        let (space, policy) = (self.goal.space()?, Policy::new(&self.goal.project)?);
        let mut pool = self.pool(&space, &policy)?;
        let ranked = Study::new(self.goal, &space, &policy, &pool)?.to_show;
        let at = *ranked.iter().find(|&&at| !pool.sets[at].shown).unwrap_or(&ranked[0]);
        pool.sets[at].shown = true;
        pool.trials = pool.trials.wrapping_add(1);
        pool.save(self.goal)?;
        let draw = xxh3_64_with_seed(&pool.trials.to_le_bytes(), self.digest());
        let seed = SHOWN_SEEDS.start + draw % (SHOWN_SEEDS.end - SHOWN_SEEDS.start);
        Ok(Trial { values: space.values(&pool.sets[at].weights), seed })
    }

    /// The best weights so far. It is refused until there is a score.
    pub fn recommend(&self) -> Result<Recommendation> {
        let (goal, space) = (self.goal, self.goal.space()?);
        if goal.scores.is_empty() {
            let Goal { mind, name, .. } = goal;
            return Err(Error::refused(format!(
                "`{mind}` has no scores yet for the goal `{name}`; rate a run first"
            )));
        }
        let policy = Policy::new(&goal.project)?;
        let trust = policy.trust(&Tally::of(goal))?;
        let mut pool = self.pool(&space, &policy)?;
        let best =
            if trust.keep_hand_set { 0 } else { Study::new(goal, &space, &policy, &pool)?.to_recommend[0] };

        let weights = &pool.sets[best].weights;
        let changes = space.tunables.iter().zip(weights).filter_map(|(tunable, &to)| {
            let from =
                pool.recommended.get(&tunable.path).and_then(Value::as_number).unwrap_or(tunable.hand_set);
            (from != to).then(|| Change { path: tunable.path.clone(), from, to })
        });
        let (changes, values) = (changes.collect(), space.values(weights));
        pool.recommended.clone_from(&values);
        pool.save(goal)?;
        Ok(Recommendation { values, changes, caveat: trust.caveat })
    }

    /// The pool, after whatever search the scores have earned since it was stored.
    fn pool(&self, space: &Space, policy: &Policy) -> Result<Pool> {
        let (goal, plan, scores) = (self.goal, &policy.plan, (self.goal.scores.len(), self.digest()));
        let Some(game) = self.game else {
            let mut pool = Pool::open(goal, space, Value::Nil)?;
            pool.fill_from_scores(goal, space);
            return Ok(pool);
        };
        // In a list, so that no game's pool can be taken for one that was made without a game.
        let pool = Pool::open(goal, space, vec![game.setup()].into())?;
        let is_empty = pool.sets.is_empty();
        if !is_empty && pool.searched_for == scores {
            return Ok(pool);
        }

        // A score that is replaced or withdrawn does not raise the count, and still earns a round.
        let new_scores = scores.0.saturating_sub(pool.searched_for.0).max(1).min(scores.0);
        let rounds = new_scores.min(plan.most_rounds.into());
        let planned = rounds * plan.runs_per_round() + if is_empty { plan.first_runs() } else { 0 };
        let players = Players::new(game, self, planned);
        let random = Pcg64Mcg::seed_from_u64(scores.1 ^ pool.sets.len() as u64);
        let mut search = Search { goal, space, policy, players, pool, random };
        if is_empty {
            search.survey()?;
        }
        search.adopt_scored(new_scores.min(plan.first_sets.into()))?;
        (0..rounds).try_for_each(|_| search.round())?;
        let mut pool = search.pool;
        pool.sets.iter_mut().for_each(|set| set.shown = false);
        if goal.scores.is_empty() {
            pool.recommended.clear();
        }
        (pool.searched_for, pool.trials) = (scores, 0);
        Ok(pool)
    }

    /// Changes with any score. It seeds the search, so the same scores give the same answers.
    fn digest(&self) -> u64 {
        let scores = self.goal.scores.values().map(|score| (score.stars, &score.metrics, &score.weights));
        xxh3_64(&serde_json::to_vec(&(&self.goal.name, scores.collect::<Vec<_>>())).unwrap_or_default())
    }
}
