//! Chooses the run that is most worth a designer's time.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Tuner;
use super::policy::{Policy, Showing, Tally};
use super::search::{Breeder, Pool, Reckoning, SEEDS, Study, Weights};
use crate::{Result, Values};

/// How many sets from all over the ranges a search by forecasts alone begins with.
const SCATTERED: usize = 100;

/// The run most worth scoring next.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// The values to play, on top of the goal's presets.
    pub values: Values,
    /// The seed to play them with.
    pub seed: u64,
}

impl Tuner<'_> {
    /// The run most worth scoring next. Asked again before a score comes, it gives another.
    pub fn next_trial(&self) -> Result<Trial> {
        self.trial(None)
    }

    /// As [`next_trial`](Self::next_trial), when the seed is not tuning's to choose. A score then teaches less.
    pub fn next_trial_on(&self, seed: u64) -> Result<Trial> {
        self.trial(Some(seed))
    }

    fn trial(&self, seed: Option<u64>) -> Result<Trial> {
        let space = self.goal.space()?.pinned()?;
        let policy = Policy::new(&self.goal.project, space.budgets())?;
        let (mut pool, reckoning) = self.search(&space, &policy)?;
        let mut random = Pcg64Mcg::seed_from_u64(pool.searched_for.digest ^ pool.shown.len() as u64);
        let (weights, known_seed) = if pool.sets.is_empty()
            || (self.goal.is_blank() && !pool.is_live() && pool.shown.is_empty())
        {
            // The mind as it stands comes first, as the mark that later runs are judged against.
            (space.home(), None)
        } else if pool.is_live() {
            let study = reckoning.study(&mut pool, true)?;
            let mut bred = imagine(&study, &pool, 1.0, &mut random)?.into_iter();
            (
                bred.find(|it| !pool.shown.contains(it) && space.admits(it)).unwrap_or_else(|| space.home()),
                None,
            )
        } else {
            let picks_a_run = seed.is_none() && pool.repeats;
            most_telling(&reckoning, &mut pool, picks_a_run)?
        };
        let trial = Trial {
            values: space.values(&weights),
            seed: seed.or(known_seed).unwrap_or_else(|| random.random_range(SEEDS)),
        };
        pool.shown.push(weights);
        pool.save(self.goal).map(|()| trial)
    }
}

/// With no game to play, the forecasts have to do in place of runs. Gives sets that respect the holds, the best first.
pub(super) fn imagine(
    study: &Study<'_>,
    pool: &Pool,
    daring: f64,
    random: &mut Pcg64Mcg,
) -> Result<Vec<Weights>> {
    let Reckoning { space, policy, .. } = study.reckoning;
    let breeder = Breeder { space, plan: &policy.plan, matters: pool.matters.clone() };
    let mut sets = vec![space.home()];
    sets.extend(pool.sets.iter().map(|set| breeder.adopt(&set.weights)));
    sets.extend((0..SCATTERED).map(|_| breeder.scatter(random)));
    breeder.evolve(study, sets, daring, random)
}

/// A game that repeats itself can show the very run that was played unattended. Otherwise only the weights can be
/// chosen, and the run is left to luck.
fn most_telling(
    reckoning: &Reckoning<'_>,
    pool: &mut Pool,
    picks_a_run: bool,
) -> Result<(Weights, Option<u64>)> {
    let Reckoning { goal, space, policy, features, taste } = reckoning;
    let study = reckoning.study(pool, false)?;
    let allowed = study.allowed(pool);
    let contest = study.contest(&allowed)?;
    let fresh = pool
        .sets
        .iter()
        .enumerate()
        .filter(|(_, set)| space.respects(&set.weights) && !pool.shown.contains(&set.weights));
    let runs =
        fresh.flat_map(|(at, set)| set.runs.iter().enumerate().map(move |(nth, run)| (at, nth, set, run)));
    let runs: Vec<_> = runs.filter(|(.., run)| !run.shown).collect();
    let terms = features.gather(runs.iter().map(|(.., set, run)| features.of(&set.weights, &run.metrics)));
    let stars = taste.stars(&terms);
    let doubts = taste.doubts(&terms);
    let insights = contest.insights(&policy.model, &terms);

    // A set's runs stand together. Left to luck, it is worth their mean, which few runs tell only roughly.
    let (tally, mut best, mut next) = (Tally::of(goal), None::<(f64, usize, usize)>, 0);
    for group in runs.chunk_by(|a, b| !picks_a_run && a.0 == b.0) {
        let (span, (at, nth, ..)) = (next..next + group.len(), group[0]);
        next = span.end;
        let mean = |all: &[f64]| all[span.clone()].iter().sum::<f64>() / span.len() as f64;
        let showing = Showing {
            stars: policy.model.usual_stars + mean(stars.as_slice()),
            doubt: mean(&doubts),
            insight: mean(&insights),
        };
        let worth = policy.worth_showing(&showing, &tally)?;
        if best.is_none_or(|(most, ..)| worth > most) {
            best = Some((worth, at, nth));
        }
    }
    let Some((_, at, nth)) = best else { return Ok((space.home(), None)) };
    let set = &mut pool.sets[at];
    set.runs[nth].shown = picks_a_run;
    Ok((set.weights.clone(), picks_a_run.then_some(set.runs[nth].seed)))
}
