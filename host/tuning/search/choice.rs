//! Chooses the weights to recommend, and the run that is most worth a designer's time.

use rand_pcg::Pcg64Mcg;

use super::{Breeder, Pool, Reckoning, Study, Weights};
use crate::Result;
use crate::tuning::policy::{Showing, Tally};

/// How many sets from all over the ranges a search by forecasts alone begins with.
const SCATTERED: usize = 100;
/// With fewer unattended runs than this to choose from, a new one teaches more.
const LEAST_CHOICE: usize = 8;
/// Of more than this, only every so-manyth is weighed.
const MOST_CHOICE: usize = 800;

/// What the designer has been shown.
pub struct Shown<'a> {
    /// Since their last answer.
    pub sets: &'a [Weights],
    /// Ever.
    pub seeds: &'a [u64],
}

impl Study<'_> {
    /// The best weights, and the stars that knowing the taste exactly would gain.
    pub fn best(&self, pool: &Pool, random: &mut Pcg64Mcg) -> Result<(Weights, f64)> {
        let Reckoning { space, policy, .. } = self.reckoning;
        let mut sets = vec![space.home()];
        // With few runs, the best that is forecast is likely to beat any set that has been played.
        if pool.unattended().count() < policy.plan.ample_runs.into() {
            let mut bred = self.imagine(pool, 0.0, random)?;
            bred.truncate(policy.plan.imagined_children.max(1).into());
            bred.push(self.breeder(pool).polish(self, &bred[0])?);
            let ranked = self.rank(bred, |policy, set| policy.worth_recommending(set))?;
            sets.extend(ranked.into_iter().map(|(weights, _)| weights).find(|it| space.admits(it)));
        }
        sets.extend(self.allowed(pool));
        // A scenario that fails as the files stand counts for more than any score.
        let fewest = sets.iter().map(|weights| space.broken_pins(weights).len()).min();
        sets.retain(|weights| Some(space.broken_pins(weights).len()) == fewest);
        let contest = self.contest(&sets)?;
        Ok((sets.swap_remove(contest.worths.imax()), contest.room()))
    }

    /// The weights to show and, with `picks_a_run`, perhaps the seed of the very run that was played unattended.
    /// Otherwise the run is left to luck.
    pub fn most_telling(
        &self,
        pool: &Pool,
        shown: &Shown<'_>,
        picks_a_run: bool,
        random: &mut Pcg64Mcg,
    ) -> Result<(Weights, Option<u64>)> {
        let Reckoning { goal, space, policy, features, taste } = self.reckoning;
        let allowed = self.allowed(pool);
        let is_fresh = |(weights, seed, _): &(&Weights, u64, _)| {
            !shown.seeds.contains(seed) && !shown.sets.contains(weights) && allowed.contains(weights)
        };
        let runs: Vec<_> = pool.unattended().filter(is_fresh).collect();
        if runs.len() < LEAST_CHOICE {
            let mut bred = self.imagine(pool, 1.0, random)?.into_iter();
            let weights = bred.find(|it| !shown.sets.contains(it) && space.admits(it));
            return Ok((weights.unwrap_or_else(|| space.home()), None));
        }
        let runs: Vec<_> = runs.iter().step_by(runs.len().div_ceil(MOST_CHOICE)).collect();
        let terms = features.gather(runs.iter().map(|(weights, _, metrics)| features.of(weights, metrics)));
        let stars = taste.stars(&terms);
        let doubts = taste.doubts(&terms);
        let (insights, news) = self.contest(&allowed)?.insights(&policy.model, &terms);

        // A set's runs stand together. Left to luck, it is worth their mean, which few runs tell only roughly.
        let (tally, mut best, mut next) = (Tally::of(goal), (f64::NEG_INFINITY, 0), 0);
        for group in runs.chunk_by(|a, b| !picks_a_run && a.0 == b.0) {
            let span = next..next + group.len();
            let mean = |all: &[f64]| all[span.clone()].iter().sum::<f64>() / span.len() as f64;
            let showing = Showing {
                stars: policy.model.usual_stars + mean(stars.as_slice()),
                doubt: mean(&doubts),
                insight: mean(&insights),
                news: mean(&news),
            };
            let worth = policy.worth_showing(&showing, &tally)?;
            if worth > best.0 {
                best = (worth, next);
            }
            next = span.end;
        }
        let &(weights, seed, _) = runs[best.1];
        Ok((weights.clone(), picks_a_run.then_some(seed)))
    }

    /// Sets that respect the holds, bred by the forecasts alone, the best first.
    fn imagine(&self, pool: &Pool, daring: f64, random: &mut Pcg64Mcg) -> Result<Vec<Weights>> {
        let breeder = self.breeder(pool);
        let mut sets = vec![breeder.space.home()];
        sets.extend(pool.sets.iter().map(|set| breeder.adopt(&set.weights)));
        sets.extend((0..SCATTERED).map(|_| breeder.scatter(random)));
        breeder.evolve(self, sets, daring, random)
    }

    fn breeder(&self, pool: &Pool) -> Breeder<'_> {
        let Reckoning { space, policy, .. } = self.reckoning;
        Breeder { space, plan: &policy.plan, matters: pool.matters.clone() }
    }
}
