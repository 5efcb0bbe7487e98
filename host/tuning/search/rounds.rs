//! Spends unattended runs on the weight sets that the scores favour. It counts runs, never time.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::{Breeder, Played, Pool, Reckoning, Space, Study, Weights};
use crate::base::unknown;
use crate::runtime::record::Metrics;
use crate::tuning::Judgement;
use crate::tuning::play::Players;
use crate::tuning::policy::{Plan, Policy};
use crate::{Error, Result};

/// Short enough to type.
pub const SEEDS: std::ops::Range<u64> = 100_000..1_000_000;
pub const GREETING_RUNS: usize = 2;
/// How many draws may be spent on finding one new set that the Methods accept.
const DRAWS: usize = 30;
/// How many sets in turn may come to be the best, be played again, and fall back.
const PROOFS: usize = 3;
/// Children are chosen in equal numbers for each of these.
const DARINGS: [f64; 3] = [0.0, 0.5, 1.0];
/// Of the sets that are bred for one daring, the best and then every so-manyth are played, so that they differ.
const STRIDE: usize = 6;

pub struct Search<'a, 'game> {
    pub space: &'a Space,
    pub plan: &'a Plan,
    pub players: &'a Players<'game>,
    pub pool: &'a mut Pool,
    pub random: Pcg64Mcg,
    /// Of the mind's budget, if it has one.
    pub runs_left: Option<usize>,
}

impl<'a> Search<'a, '_> {
    /// Begins an empty pool: plays the hand-set values twice on one seed, to see whether the game repeats itself.
    pub fn greet(&mut self) -> Result<()> {
        let hand_set = self.space.hand_set();
        let runs = vec![(self.space.values(&hand_set), SEEDS.start); GREETING_RUNS];
        let twice = self.players.play(&runs)?;
        self.pool.repeats = twice[0] == twice[1];
        if !self.pool.repeats {
            self.players.check_luck(&runs[0])?;
        }
        for (metrics, seed) in twice {
            self.check(&metrics)?;
            self.pool.note(hand_set.clone(), Played { seed: Some(seed), metrics });
        }
        self.pool.surveyed = 1;
        Ok(())
    }

    /// Finds which values matter, and plays sets from all over the ranges.
    pub fn survey(&mut self) -> Result<()> {
        let (space, hand_set) = (self.space, self.space.hand_set());
        let mut places = vec![self.pool.place_of(hand_set.clone()); self.plan.first_replays.into()];
        places.retain(|_| self.afford(self.plan.runs_per_set.into()));
        // Probes may take a third of the rest. In a game that never plays alike twice, none could tell.
        let budget = self.runs_left;
        self.runs_left = budget.map(|runs| runs / 3);
        let can_tell = self.pool.repeats && self.runs_left.is_none_or(|runs| runs > hand_set.len());
        self.pool.matters = vec![!can_tell; hand_set.len()];
        self.probe(&hand_set)?;
        let anything = Breeder { matters: vec![true; hand_set.len()], ..self.breeder() };
        for _ in 1..self.plan.first_probes {
            let mut draws = (0..DRAWS).map(|_| anything.scatter(&mut self.random));
            let weights = draws.find(|weights| space.admits(weights)).unwrap_or_else(|| hand_set.clone());
            self.probe(&weights)?;
        }

        self.runs_left = budget.zip(self.runs_left).map(|(runs, unspent)| runs - runs / 3 + unspent);
        self.play(&places)?;
        self.explore(usize::from(self.plan.first_sets) - 1)
    }

    /// Adds sets to the survey: in turn from around the hand-set values, and from anywhere.
    pub fn explore(&mut self, count: usize) -> Result<()> {
        let (breeder, hand_set, mut places) = (self.breeder(), self.space.hand_set(), Vec::new());
        for nth in 0..count {
            places.extend((0..DRAWS).find_map(|_| {
                let anywhere = breeder.scatter(&mut self.random);
                let near =
                    nth.is_multiple_of(2).then(|| breeder.cross([&hand_set, &anywhere], &mut self.random));
                self.add(near.unwrap_or(anywhere))
            }));
        }
        self.play(&places)?;
        self.pool.sets[self.pool.surveyed..].rotate_right(places.len());
        self.pool.surveyed += places.len();
        Ok(())
    }

    /// Spends a share of the runs that are left on a survey that is still small.
    pub fn widen(&mut self) -> Result<()> {
        let lacking = usize::from(self.plan.least_survey).saturating_sub(self.pool.surveyed);
        let share = lacking as f64 / f64::from(self.plan.least_survey.max(1));
        let sets = self.runs_left.map_or(0, |runs| runs / usize::from(self.plan.runs_per_set));
        let chance: f64 = self.random.random();
        self.explore(lacking.min((share * sets as f64 + chance) as usize))
    }

    /// Tries the leader, which may be from before an edit or a lock, and the weights of the latest
    /// judged runs, such as a preset's that the designer liked.
    pub fn adopt<'j>(&mut self, judged: impl Iterator<Item = &'j Judgement>) -> Result<()> {
        let (space, breeder) = (self.space, self.breeder());
        let known = [space.home(), space.nearest_to(&self.pool.leader)];
        let known = known
            .into_iter()
            .chain(judged.flat_map(Judgement::whole_runs).map(|it| space.nearest(&it.weights)));
        let places: Vec<_> = known.filter_map(|weights| self.add(breeder.adopt(&weights))).collect();
        self.play(&places)
    }

    /// The work that one score earns.
    pub fn round(&mut self, reckoning: &Reckoning<'_>) -> Result<()> {
        for generation in 0..self.plan.generations {
            let study = reckoning.study(self.pool, generation == 0);
            let leaders = self.leaders(&study)?;
            if generation == 0 {
                leaders
                    .iter()
                    .take(self.plan.later_probes.into())
                    .try_for_each(|weights| self.probe(weights))?;
            }
            // Whichever leads may only have been lucky.
            let places =
                leaders.iter().map(|weights| self.pool.place_of(weights.clone())).collect::<Vec<_>>();
            let is_unsettled =
                |&at: &usize| self.pool.sets[at].runs.len() < self.plan.most_runs_per_set.into();
            let mut places: Vec<_> =
                places.into_iter().filter(is_unsettled).take(self.plan.replays.into()).collect();
            places.retain(|_| self.afford(self.plan.runs_per_set.into()));
            places.extend(self.breed(&study, &leaders)?);
            self.play(&places)?;
        }
        self.prune(reckoning)
    }

    /// Plays whichever set is best many times over, until luck has little part in that. A target needs this, as a
    /// set that only seems to be on it is no second best.
    pub fn settle(&mut self, reckoning: &Reckoning<'_>) -> Result<()> {
        for step in 0..self.plan.settling_steps {
            let study = reckoning.study(self.pool, step % 4 == 0);
            let Some(best) = self.best(&study)? else { break };
            let polished = self.breeder().polish(&study, &best)?;
            // A new set has to have time to prove itself.
            let new = (step < self.plan.settling_steps / 3 * 2).then(|| self.add(polished)).flatten();
            let (best, count) = (self.pool.place_of(best), usize::from(self.plan.settling_replays));
            let mut places = [new.unwrap_or(best), best].repeat(count);
            let unpaid = (usize::from(new.is_some())..count)
                .take_while(|_| self.afford(self.plan.runs_per_set.into()));
            places.truncate(usize::from(new.is_some()) + unpaid.count());
            self.play(&places)?;
        }
        Ok(())
    }

    /// What the designer is told of the best set comes from its own runs, so it has to have a few. It is the leader after.
    pub fn prove(&mut self, reckoning: &Reckoning<'_>) -> Result<()> {
        let mut leader = self.pool.leader.clone();
        for _ in 0..PROOFS {
            let study = reckoning.study(self.pool, false);
            let Some(best) = self.best(&study)? else { break };
            leader = self.space.values(&best);
            let best = self.pool.place_of(best);
            let lacking = usize::from(self.plan.proving_runs).saturating_sub(self.pool.sets[best].runs.len());
            let mut places = vec![best; lacking.div_ceil(self.plan.runs_per_set.into())];
            places.retain(|_| self.afford(self.plan.runs_per_set.into()));
            if places.is_empty() {
                break;
            }
            self.play(&places)?;
        }
        self.pool.leader = leader;
        Ok(())
    }

    fn breeder(&self) -> Breeder<'a> {
        Breeder { space: self.space, plan: self.plan, matters: self.pool.matters.clone() }
    }

    fn best(&self, study: &Study<'_>) -> Result<Option<Weights>> {
        let ranked = study.rank(study.allowed(self.pool), Policy::worth_recommending)?;
        Ok(ranked.into_iter().next().map(|(weights, _)| weights))
    }

    /// The sets that may be recommended, taken in turn from the best and from the most promising.
    fn leaders(&self, study: &Study<'_>) -> Result<Vec<Weights>> {
        let best = study.rank(study.allowed(self.pool), Policy::worth_recommending)?;
        let promising = study.rank(study.allowed(self.pool), |policy, set| policy.worth_playing(set, 1.0))?;
        let mut leaders = Vec::new();
        for (weights, _) in best.into_iter().zip(promising).flat_map(<[_; 2]>::from) {
            if !leaders.contains(&weights) {
                leaders.push(weights);
            }
        }
        Ok(leaders)
    }

    /// Adds the children of one generation, and gives their places.
    fn breed(&mut self, study: &Study<'_>, leaders: &[Weights]) -> Result<Vec<usize>> {
        let (breeder, children, mut places) = (self.breeder(), usize::from(self.plan.children), Vec::new());
        let Some(best) = leaders.first().filter(|_| children > 0) else { return Ok(places) };
        let polished = breeder.polish(study, best)?;
        places.extend(self.add(polished.clone()));
        for (nth, daring) in (1..).zip(DARINGS) {
            let mut parents: Vec<_> =
                leaders.iter().take(4 * usize::from(self.plan.parents)).cloned().collect();
            parents.push(polished.clone());
            let mut bred = breeder.evolve(study, parents, daring, &mut self.random)?;
            bred.retain(|weights| self.pool.set_of(weights).is_none());
            let wanted = (children * nth / DARINGS.len()).saturating_sub(places.len());
            places.extend(
                bred.into_iter().step_by(STRIDE).filter_map(|weights| self.add(weights)).take(wanted),
            );
        }
        Ok(places)
    }

    /// Plays one seed with and without a large move of each value that has not yet been seen to matter.
    fn probe(&mut self, weights: &[f64]) -> Result<()> {
        let (space, seed) = (self.space, self.random.random_range(SEEDS));
        let unproven =
            space.tunables.iter().enumerate().filter(|&(at, it)| !self.pool.matters[at] && it.held.is_none());
        let moves = unproven.filter_map(|(at, tunable)| {
            let place = tunable.place(weights[at]);
            let far = if place < 0.5 { 1.0 } else { 0.0 };
            let mut moves = [far, (far + place) / 2.0, 1.0 - far].into_iter().map(|place| {
                let mut moved = weights.to_vec();
                moved[at] = tunable.value_at(place);
                moved
            });
            Some((at, (space.values(&moves.find(|moved| space.is_valid(moved))?), seed)))
        });
        let (moved, mut runs): (Vec<usize>, Vec<_>) = moves.unzip();
        if moved.is_empty() || !self.afford(runs.len() + 1) {
            return Ok(());
        }
        runs.push((space.values(weights), seed));
        let metrics = self.players.play(&runs)?;
        for (at, outcome) in moved.into_iter().zip(&metrics) {
            self.pool.matters[at] = Some(outcome) != metrics.last();
        }
        Ok(())
    }

    /// Takes runs out of the budget, if it has so many left.
    fn afford(&mut self, runs: usize) -> bool {
        match &mut self.runs_left {
            Some(left) => left.checked_sub(runs).map(|rest| *left = rest).is_some(),
            None => true,
        }
    }

    /// Adds a set to be played, unless the pool has it, it is not admitted, or the budget is spent.
    fn add(&mut self, weights: Weights) -> Option<usize> {
        let is_new = self.pool.set_of(&weights).is_none() && self.space.admits(&weights);
        (is_new && self.afford(self.plan.runs_per_set.into())).then(|| self.pool.place_of(weights))
    }

    /// Each run has a seed of its own, or the search would breed for the few worlds that they all saw.
    fn play(&mut self, places: &[usize]) -> Result<()> {
        let count = self.plan.runs_per_set.into();
        let places: Vec<usize> = places.iter().flat_map(|&at| std::iter::repeat_n(at, count)).collect();
        let run =
            |&at: &usize| (self.space.values(&self.pool.sets[at].weights), self.random.random_range(SEEDS));
        let runs: Vec<_> = places.iter().map(run).collect();
        for (at, (metrics, seed)) in places.into_iter().zip(self.players.play(&runs)?) {
            self.check(&metrics)?;
            self.pool.sets[at].runs.push(Played { seed: Some(seed), metrics });
        }
        Ok(())
    }

    fn check(&self, metrics: &Metrics) -> Result<()> {
        let wanted = &self.space.metrics;
        if wanted.is_empty() || wanted.iter().any(|name| metrics.contains_key(name)) {
            return Ok(());
        }
        let given = metrics.keys().find(|name| !name.contains(':'));
        let cause = given.map_or("it gave none".into(), |name| unknown("metric", name, wanted));
        Err(Error::refused(format!("the game reports none of the mind's metrics: {cause}")))
    }

    /// The survey stays, and as many of the leaders as there is room for.
    fn prune(&mut self, reckoning: &Reckoning<'_>) -> Result<()> {
        let (surveyed, most) = (self.pool.surveyed, usize::from(self.plan.most_sets));
        if self.pool.sets.len() > most.max(surveyed + 1) {
            let study = reckoning.study(self.pool, false);
            let (leaders, mut later) = (self.leaders(&study)?, self.pool.sets.split_off(surveyed));
            later.sort_by_cached_key(|set| {
                leaders.iter().position(|it| *it == set.weights).unwrap_or(usize::MAX)
            });
            self.pool.sets.extend(later.into_iter().take(most.saturating_sub(surveyed).max(1)));
        }
        Ok(())
    }
}
