//! Runs the search that a goal has earned, and says what is best so far.

use std::sync::atomic::AtomicBool;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use serde::Serialize;

use super::explain::explain;
use super::play::{OnProgress, Players};
use super::policy::{Policy, Tally};
use super::search::{Breeder, Brief, Pool, Reckoning, Search, Space, Study, Weights};
use super::show::imagine;
use super::{Explanation, Goal, Playable, Progress};
use crate::{Error, Result, Value, Values};

/// Shares of a tunable's range.
const NEAR_AN_END: f64 = 0.01;
const LEAP: f64 = 0.3;

/// Searches a mind's weights for what a [`Goal`]'s scores and aims favour.
///
/// The first question after a new score plays about a hundred runs on rayon's threads, and keeps them under
/// `.hotwit/tuning/`; later ones are quick. Answers do not depend on the number of threads.
pub struct Tuner<'a> {
    pub(super) goal: &'a Goal,
    pub(super) game: Option<&'a dyn Playable>,
    pub(super) on_progress: Box<OnProgress<'a>>,
    pub(super) stop: Option<&'a AtomicBool>,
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
        Self { goal, game: None, on_progress: Box::new(|_| {}), stop: None }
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
        let (mut pool, reckoning) = self.search(&space, &policy)?;
        let mut tally = Tally { unmeasured: reckoning.taste.unmeasured, ..Tally::of(goal) };
        let (mut weights, mut study) = (space.home(), None);
        if !pool.sets.is_empty() {
            let study = study.insert(reckoning.study(&mut pool, false)?);
            let mut sets = if pool.is_live() { imagined(study, &pool)? } else { study.allowed(&pool) };
            sets.insert(0, space.home());
            // A scenario that fails as the files stand counts for more than any score.
            let fewest = sets.iter().map(|weights| space.broken_pins(weights).len()).min();
            sets.retain(|weights| Some(space.broken_pins(weights).len()) == fewest);
            let contest = study.contest(&sets)?;
            weights = sets.swap_remove(contest.worths.imax());
            // Live runs are also the only news of what the weights do, so one more may always help.
            tally.room = (!pool.is_live() && goal.aims().is_empty()).then(|| contest.room());
        }
        let trust = policy.trust(&tally)?;
        let mends_a_pin = space.broken_pins(&weights).len() < space.broken_pins(&space.home()).len();
        let weights = if trust.keep_hand_set && !mends_a_pin { space.home() } else { weights };

        let changes = space.tunables.iter().zip(&weights).filter_map(|(tunable, &to)| {
            let from =
                pool.recommended.get(&tunable.path).and_then(Value::as_number).unwrap_or(tunable.hand_set);
            (from != to).then(|| Change { path: tunable.path.clone(), from, to })
        });
        let (changes, values): (Vec<_>, _) = (changes.collect(), space.values(&weights));
        let explanation = study.map(|study| explain(&study, &pool, &weights)).unwrap_or_default();
        let unreported = goal.aims().keys().find(|metric| pool.surveyed_amounts(metric).is_empty());
        let caveat =
            unreported.map(|metric| format!("No run has reported {metric} yet.")).or(trust.caveat.clone());
        let failing = Some(space.broken_pins(&weights).join(", ")).filter(|files| !files.is_empty());
        let failing =
            failing.map(|files| format!("No weights that were tried mend what fails already: {files}."));
        let places = space
            .tunables
            .iter()
            .zip(&weights)
            .filter(|(it, value)| it.held.is_none() && it.hand_set != **value);
        let at_an_end =
            places.filter(|(it, value)| !(NEAR_AN_END..=1.0 - NEAR_AN_END).contains(&it.place(**value)));
        let at_an_end: Vec<_> = at_an_end.map(|(it, _)| it.path.as_str()).collect();
        let has_leapt = !pool.recommended.is_empty()
            && space.tunables.iter().any(|it| {
                changes.iter().any(|change| {
                    change.path == it.path && (it.place(change.to) - it.place(change.from)).abs() > LEAP
                })
            });
        let widen = (!at_an_end.is_empty()).then(|| {
            format!(
                "These are best at an end of their range, so a wider one may do better: {}.",
                at_an_end.join(", ")
            )
        });
        // Weights that have only just leapt have not settled, whatever the model makes of them.
        let advice = [trust.advice.filter(|_| !has_leapt), widen.filter(|_| trust.caveat.is_none())];
        let advice = advice.into_iter().flatten().reduce(|first, second| format!("{first} {second}"));
        let caveat =
            [failing, caveat].into_iter().flatten().reduce(|first, second| format!("{first} {second}"));
        pool.recommended.clone_from(&values);
        pool.save(goal)?;
        Ok(Recommendation { values, changes, caveat, advice, explanation })
    }

    /// The pool, after whatever search the goal has earned since it was stored.
    pub(super) fn search<'s>(
        &'s self,
        space: &'s Space,
        policy: &'s Policy,
    ) -> Result<(Pool, Reckoning<'s>)> {
        let (goal, plan, brief) = (self.goal, &policy.plan, Brief::new(self.goal, space));
        let mut pool = match self.game {
            Some(game) => Pool::open(goal, space, Some(game.setup()))?,
            None => Pool::of_live_runs(goal, space, plan.most_sets.into())?,
        };
        let mut logbook = None;
        if let Some(game) = self.game.filter(|game| game.can_change_unseen()) {
            let book = logbook.insert(pool.logbook(goal)?);
            if !book.is_of_this_game(&Players::new(game, self, 0))? {
                book.clear()?;
                pool = pool.emptied();
            }
        }
        let (is_empty, last) = (pool.sets.is_empty(), &pool.searched_for);
        let Some(game) = self.game.filter(|_| is_empty || *last != brief) else {
            return Reckoning::new(goal, space, policy, &pool).map(|reckoning| (pool, reckoning));
        };

        // A score that is replaced or withdrawn, or a lock, does not raise the count, and still earns a round.
        let viewings = brief.viewings.saturating_sub(last.viewings).max(1);
        let is_aiming = brief.aims != last.aims && !brief.aims.is_empty();
        let rounds = match () {
            () if goal.is_blank() => 0,
            () if is_aiming => plan.aiming_rounds.into(),
            () => viewings.min(plan.most_rounds.into()),
        };
        let besides = [(is_empty, plan.first_runs()), (is_aiming, plan.settling_runs())];
        let planned =
            rounds * plan.runs_per_round() + besides.iter().filter(|it| it.0).map(|it| it.1).sum::<usize>();
        let random_for = |pool: &Pool| Pcg64Mcg::seed_from_u64(brief.digest ^ pool.sets.len() as u64);
        let random = random_for(&pool);
        let mut search =
            Search { space, plan, players: Players::new(game, self, planned), pool, random, runs_left: None };
        search.players.logbook = logbook;
        let budgets = space.budgets();
        if is_empty {
            search.runs_left = budgets.first_runs;
            search.survey()?;
            search.pool.save(goal)?;
            // A search that is stopped from here on starts again at this point, and has to ask for the same runs.
            search.random = random_for(&search.pool);
        }
        // With no score to pay for it, what is known already has only what the survey has left.
        let settling = if is_aiming { plan.settling_runs() } else { 0 };
        if rounds > 0 || !is_empty {
            search.runs_left = budgets.runs_per_score.map(|runs| rounds.max(1) * runs + settling);
        }
        search.adopt(goal.judgements().rev().take(plan.first_sets.into()))?;
        let reckoning = Reckoning::new(goal, space, policy, &search.pool)?;
        (0..rounds).try_for_each(|_| search.round(&reckoning))?;
        if is_aiming {
            search.settle(&reckoning)?;
        }
        if rounds > 0 {
            search.prove(&reckoning)?;
        }
        let mut pool = search.pool;
        if goal.is_blank() {
            pool.recommended.clear();
        }
        (pool.searched_for, pool.shown) = (brief, Vec::new());
        Ok((pool, reckoning))
    }
}

/// The sets to choose from when none can be tried first: those that have been played, and the best that are forecast.
fn imagined(study: &Study<'_>, pool: &Pool) -> Result<Vec<Weights>> {
    let Reckoning { space, policy, .. } = study.reckoning;
    let mut sets = imagine(study, pool, 0.0, &mut Pcg64Mcg::seed_from_u64(pool.searched_for.digest))?;
    let breeder = Breeder { space, plan: &policy.plan, matters: pool.matters.clone() };
    sets.truncate(policy.plan.imagined_children.max(1).into());
    sets.push(breeder.polish(study, &sets[0])?);
    Ok(sets.into_iter().chain(study.allowed(pool)).filter(|weights| space.admits(weights)).collect())
}
