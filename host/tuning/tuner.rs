//! Says what is best so far, and what is most worth scoring next.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::backlog::{Brief, CHANGED, Cache, Extent, Told};
use super::explain::explain;
use super::play::OnProgress;
use super::policy::{Policy, Tally, Trust};
use super::search::{Played, Pool, Reckoning, SEEDS, Shown, Space};
use super::{Explanation, Goal, Judgement, Playable, Progress};
use crate::{Error, Result, Value, Values};

/// Shares of a tunable's range.
const NEAR_AN_END: f64 = 0.01;
const LEAP: f64 = 0.3;
/// With fewer unattended runs than this, every watched run counts beside them, however old.
const FEW_RUNS: usize = 24;

/// Searches a mind's weights for what a [`Goal`]'s scores and aims favour.
///
/// The first question after a new score plays up to about a hundred runs on rayon's threads, and keeps them under
/// `.hotwit/tuning/`. So that nobody waits, ask [`without_waiting`](Self::without_waiting), and call
/// [`search_in_background`](Self::search_in_background) on another thread.
pub struct Tuner<'a> {
    pub(super) goal: &'a Goal,
    pub(super) game: Option<&'a dyn Playable>,
    pub(super) on_progress: Box<OnProgress<'a>>,
    pub(super) stop: Option<&'a AtomicBool>,
    /// For how much of the search.
    waits: Option<Extent>,
}

/// The run most worth scoring next.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// The values to play, on top of the goal's presets.
    pub values: Values,
    /// The seed to play them with.
    pub seed: u64,
}

/// The best weights so far.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Recommendation {
    /// Those that differ from the goal's presets. [`Edit::Tune`](crate::Edit::Tune) gives them to live agents.
    pub values: Values,
    /// How they differ from the last recommendation.
    pub changes: Vec<Change>,
    /// Why it should not be trusted yet, in words for the designer.
    pub caveat: Option<String>,
    /// What the designer might do next, such as stop scoring.
    pub advice: Option<String>,
    /// Why these are the best.
    pub explanation: Explanation,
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
    /// A tuner with no game to play. It goes by the runs that have been judged, or played live for the goal.
    pub fn new(goal: &'a Goal) -> Self {
        Self { goal, game: None, on_progress: Box::new(|_| {}), stop: None, waits: Some(Extent::Due) }
    }

    /// Lets it search by playing this game unattended, if there is one.
    #[must_use]
    pub fn maybe_playing(self, game: Option<&'a dyn Playable>) -> Self {
        Self { game, ..self }
    }

    /// Lets it search by playing this game unattended.
    #[must_use]
    pub fn playing(self, game: &'a dyn Playable) -> Self {
        self.maybe_playing(Some(game))
    }

    /// Calls this after each unattended run, from any thread.
    #[must_use]
    pub fn on_progress(self, report: impl Fn(Progress) + Sync + 'a) -> Self {
        Self { on_progress: Box::new(report), ..self }
    }

    /// Gives up, with an error, once this is true.
    #[must_use]
    pub fn until(self, stop: &'a AtomicBool) -> Self {
        Self { stop: Some(stop), ..self }
    }

    /// Makes it answer from the runs that are known, and play none first.
    #[must_use]
    pub fn without_waiting(self) -> Self {
        Self { waits: None, ..self }
    }

    /// Makes it wait only for the check that the game has not changed, if that game is too slow for a round in a minute
    /// and has had some search. With a budget stated, or new aims, it waits as ever.
    #[must_use]
    pub fn waiting_briefly(self) -> Self {
        Self { waits: Some(Extent::Quick), ..self }
    }

    /// The best weights so far. It is refused until there is a judgement or an aim.
    pub fn recommend(&self) -> Result<Recommendation> {
        let (goal, space) = (self.goal, self.goal.space()?.pinned()?);
        if goal.is_blank() {
            let (Goal { mind, name, .. }, mut others) = (goal, Goal::list(&goal.project, &goal.mind)?);
            others.retain(|other| other != name);
            let hint = if others.is_empty() {
                String::new()
            } else {
                format!(", or name one of its goals: {}", others.join(", "))
            };
            return Err(Error::refused(format!(
                "`{mind}` has no scores yet for the goal `{name}`; rate a run first{hint}"
            )));
        }
        let policy = Policy::new(&goal.project, space.budgets())?;
        let mut told = self.told(&space)?;
        let (mut pool, former) = self.known(&space, &policy, &told)?;
        let reckoning = Reckoning::new(goal, &space, &policy, &pool)?;
        let mut tally = Tally { unmeasured: reckoning.taste.unmeasured, ..Tally::of(goal) };
        let study = (!pool.sets.is_empty()).then(|| reckoning.study(&mut pool, false));
        let mut weights = space.home();
        if let Some(study) = &study {
            let (best, room) = study.best(&pool, &mut Pcg64Mcg::seed_from_u64(told.digest))?;
            // Until the search has seen much, a watched run is also news of what the weights do.
            let is_ample = pool.unattended().count() >= policy.plan.ample_runs.into();
            (weights, tally.room) = (best, (is_ample && goal.aims().is_empty()).then_some(room));
        }
        let former = former
            .map(|values| space.nearest_to(&values))
            .filter(|it| space.respects(it) && space.is_valid(it));
        let mut trust = policy.trust(&tally)?;
        if let Some(former) = &former {
            weights.clone_from(former);
            (trust.caveat, trust.advice) = (Some(format!("{CHANGED} These weights are from before.")), None);
        }
        let mends_a_pin = space.broken_pins(&weights).len() < space.broken_pins(&space.home()).len();
        let weights = if trust.keep_hand_set && !mends_a_pin { space.home() } else { weights };

        let changes = space.tunables.iter().zip(&weights).filter_map(|(tunable, &to)| {
            let from =
                told.recommended.get(&tunable.path).and_then(Value::as_number).unwrap_or(tunable.hand_set);
            (from != to).then(|| Change { path: tunable.path.clone(), from, to })
        });
        let (changes, values): (Vec<_>, _) = (changes.collect(), space.values(&weights));
        let mut explanation = study.map(|study| explain(&study, &pool, &weights)).unwrap_or_default();
        if former.is_some() {
            // Nothing is known yet of what they do now.
            (explanation.effects, explanation.stars_from, explanation.stars_to) = <_>::default();
        }
        let advice =
            advice(&space, &weights, &trust, if told.recommended.is_empty() { &[] } else { &changes });
        let caveat = caveat(goal, &space, &pool, &weights, trust);
        told.recommended.clone_from(&values);
        told.save(goal)?;
        Ok(Recommendation { values, changes, caveat, advice, explanation })
    }

    /// The run most worth scoring next. Asked again before a score comes, it gives another.
    pub fn next_trial(&self) -> Result<Trial> {
        self.trial(None)
    }

    /// As [`next_trial`](Self::next_trial), when the seed is not tuning's to choose. A score then teaches less.
    pub fn next_trial_on(&self, seed: u64) -> Result<Trial> {
        self.trial(Some(seed))
    }

    fn trial(&self, seed: Option<u64>) -> Result<Trial> {
        let (goal, space) = (self.goal, self.goal.space()?.pinned()?);
        let policy = Policy::new(&goal.project, space.budgets())?;
        let mut told = self.told(&space)?;
        let mut random = Pcg64Mcg::seed_from_u64(told.digest ^ told.sets.len() as u64);
        // The mind as it stands comes first, as the mark that later runs are judged against.
        let (mut weights, mut known_seed) = (space.home(), None);
        if !(goal.is_blank() && told.sets.is_empty() && goal.live_runs().next().is_none()) {
            let (mut pool, _) = self.known(&space, &policy, &told)?;
            if !pool.sets.is_empty() {
                let reckoning = Reckoning::new(goal, &space, &policy, &pool)?;
                let (study, shown) =
                    (reckoning.study(&mut pool, false), Shown { sets: &told.sets, seeds: &told.seeds });
                (weights, known_seed) =
                    study.most_telling(&pool, &shown, seed.is_none() && pool.repeats, &mut random)?;
            }
        }
        let seed = seed.or(known_seed).unwrap_or_else(|| random.random_range(SEEDS));
        let trial = Trial { values: space.values(&weights), seed };
        told.sets.push(weights);
        told.seeds.extend(known_seed);
        told.save(goal).map(|()| trial)
    }

    fn told(&self, space: &Space) -> Result<Told> {
        // A live run that has ended is news, and weights that have been shown may then be the best to show again.
        let news = self.goal.live_runs().next_back().map_or(0, |seen| xxh3_64(seen.run.as_bytes()));
        Told::open(self.goal, Brief::new(self.goal, space).digest ^ news)
    }

    /// The unattended runs and, while those are few, the ones that have been watched. Also the best weights from before
    /// an edit, if the search has yet to catch up.
    fn known(&self, space: &Space, policy: &Policy, told: &Told) -> Result<(Pool, Option<Values>)> {
        let goal = self.goal;
        self.waits.map_or(Ok(()), |extent| self.catch_up(extent))?;
        let (mut pool, mut former) = (Pool::new(space, told.recommended.clone()), None);
        let (mut stale_lines, mut enough) = (0, usize::from(policy.plan.ample_runs));
        if let Some(game) = self.game {
            let cache = Cache::open(goal, game, space)?;
            space.pins.recall(&cache.verdicts);
            (pool, stale_lines, former) = (cache.all_runs(space), cache.stale_lines, cache.former);
            let budgets = space.budgets();
            if budgets.are_stated() && budgets.runs_per_score != Some(0) {
                enough = FEW_RUNS;
            }
            // With a budget, the outcome must not depend on when the edits were. And a few stale runs are better than none.
            if budgets.are_stated() || pool.unattended().count() < FEW_RUNS {
                stale_lines = 0;
            }
        }
        if pool.unattended().count() < enough {
            let stale = goal.as_of(stale_lines);
            let stale: BTreeSet<_> = stale.judgements().flat_map(Judgement::runs).collect();
            let seen = goal.judgements().flat_map(Judgement::whole_runs);
            let seen = seen.chain(goal.live_runs().filter(|_| stale_lines == 0));
            let seen = seen.filter(|it| !it.weights.is_empty() && !stale.contains(&*it.run));
            let seen: indexmap::IndexMap<_, _> = seen.map(|it| (&it.run, it)).collect();
            for seen in seen.values().skip(seen.len().saturating_sub(policy.plan.most_sets.into())) {
                pool.note(space.nearest(&seen.weights), Played { seed: None, metrics: seen.metrics.clone() });
            }
        }
        if pool.unattended().next().is_none() {
            pool.surveyed = pool.sets.len();
        }
        Ok((pool, former))
    }
}

/// `changes` are from an earlier recommendation.
fn advice(space: &Space, weights: &[f64], trust: &Trust, changes: &[Change]) -> Option<String> {
    let moved =
        space.tunables.iter().zip(weights).filter(|(it, value)| it.held.is_none() && it.hand_set != **value);
    let at_an_end =
        moved.filter(|(it, value)| !(NEAR_AN_END..=1.0 - NEAR_AN_END).contains(&it.place(**value)));
    let at_an_end = at_an_end.map(|(it, _)| it.path.as_str()).collect::<Vec<_>>().join(", ");
    let widen = (!at_an_end.is_empty() && trust.caveat.is_none()).then(|| {
        format!("These are best at an end of their range, so a wider one may do better: {at_an_end}.")
    });
    // Weights that have only just leapt have not settled, whatever the model makes of them.
    let has_leapt = changes.iter().any(|Change { path, from, to }| {
        space.tunables.iter().any(|it| it.path == *path && (it.place(*to) - it.place(*from)).abs() > LEAP)
    });
    sentences([trust.advice.clone().filter(|_| !has_leapt), widen])
}

fn caveat(goal: &Goal, space: &Space, pool: &Pool, weights: &[f64], trust: Trust) -> Option<String> {
    let failing = Some(space.broken_pins(weights).join(", ")).filter(|files| !files.is_empty());
    let unreported = goal.aims().keys().find(|metric| !pool.has_reported(metric));
    sentences([
        failing.map(|files| format!("No weights that were tried mend what fails already: {files}.")),
        unreported.map(|metric| format!("No run has reported {metric} yet.")).or(trust.caveat),
    ])
}

fn sentences(each: [Option<String>; 2]) -> Option<String> {
    each.into_iter().flatten().reduce(|first, second| format!("{first} {second}"))
}
