//! Spends unattended runs on the weight sets that the scores favour. Budgets count runs, never time.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::Goal;
use super::breed::Breeder;
use super::play::Players;
use super::policy::Policy;
use super::pool::Pool;
use super::space::{Space, Weights};
use super::study::Study;
use crate::error::unknown;
use crate::{Error, Result};

/// How many draws may be spent on finding one new set that the Methods accept.
const DRAWS: usize = 30;

pub struct Search<'a> {
    pub goal: &'a Goal,
    pub space: &'a Space,
    pub policy: &'a Policy,
    pub players: Players<'a>,
    pub pool: Pool,
    pub random: Pcg64Mcg,
}

impl Search<'_> {
    /// Fills an empty pool with sets from all over the ranges, and from around the hand-set values.
    pub fn survey(&mut self) -> Result<()> {
        let (space, policy, hand_set) = (self.space, self.policy, self.space.hand_set());
        let everything = vec![true; hand_set.len()];
        self.pool.matters = vec![false; hand_set.len()];
        self.probe(&hand_set)?;
        for _ in 1..policy.plan.first_probes {
            let breeder = Breeder { space, policy, matters: &everything };
            let mut draws = (0..DRAWS).map(|_| breeder.scatter(&mut self.random));
            let weights = draws.find(|weights| space.admits(weights)).unwrap_or_else(|| hand_set.clone());
            self.probe(&weights)?;
        }

        let matters = self.pool.matters.clone();
        let breeder = Breeder { space, policy, matters: &matters };
        let mut places = vec![self.pool.place_of(hand_set.clone())];
        for nth in 1..policy.plan.first_sets {
            places.extend(self.add_new(|random| {
                let anywhere = breeder.scatter(random);
                if nth % 2 == 0 { anywhere } else { breeder.cross([&hand_set, &anywhere], random) }
            }));
        }
        self.pool.surveyed = self.pool.sets.len();
        self.play(&places)
    }

    /// Tries the weights of the latest scored runs too, such as a preset's that the designer liked.
    pub fn adopt_scored(&mut self, count: usize) -> Result<()> {
        let (goal, space, matters) = (self.goal, self.space, self.pool.matters.clone());
        let breeder = Breeder { space, policy: self.policy, matters: &matters };
        let scored = goal.scores.values().rev().take(count).map(|score| space.nearest(&score.weights));
        let places: Vec<_> = scored.filter_map(|weights| self.add(breeder.adopt(&weights))).collect();
        self.play(&places)
    }

    /// The work that one score earns.
    pub fn round(&mut self) -> Result<()> {
        let (plan, mut study) = (&self.policy.plan, self.study()?);
        let leaders = study.leaders().take(plan.later_probes.into());
        for weights in leaders.map(|at| self.pool.sets[at].weights.clone()).collect::<Vec<_>>() {
            self.probe(&weights)?;
        }
        for _ in 0..plan.generations {
            self.breed(&study)?;
            // Whichever now leads may only have been lucky.
            let is_unsettled = |&at: &usize| self.pool.sets[at].runs.len() < plan.most_runs_per_set.into();
            let leaders: Vec<_> =
                self.study()?.leaders().filter(is_unsettled).take(plan.replays.into()).collect();
            self.play(&leaders)?;
            study = self.study()?;
        }
        self.prune(&study);
        Ok(())
    }

    fn study(&self) -> Result<Study> {
        Study::new(self.goal, self.space, self.policy, &self.pool)
    }

    fn breed(&mut self, study: &Study) -> Result<()> {
        let (plan, matters) = (&self.policy.plan, self.pool.matters.clone());
        let breeder = Breeder { space: self.space, policy: self.policy, matters: &matters };
        let parents = study.leaders().take(plan.parents.into());
        let mut parents: Vec<Weights> = parents.map(|at| self.pool.sets[at].weights.clone()).collect();
        let guided = [breeder.tidy(&parents[0], &study.trend)?, breeder.summit(&study.trend)?];
        parents.extend(guided.clone());

        let mut children: Vec<_> =
            guided.into_iter().take(plan.children.into()).filter_map(|weights| self.add(weights)).collect();
        for _ in children.len()..plan.children.into() {
            children.extend(self.add_new(|random| {
                let pair = [(); 2].map(|()| &parents[random.random_range(0..parents.len())][..]);
                breeder.cross(pair, random)
            }));
        }
        self.play(&children)
    }

    /// Plays one seed with and without a large move of each value that has not yet been seen to matter.
    fn probe(&mut self, weights: &[f64]) -> Result<()> {
        let (space, seed) = (self.space, self.seed());
        let unproven = space.tunables.iter().enumerate().filter(|&(at, _)| !self.pool.matters[at]);
        let moves = unproven.filter_map(|(at, tunable)| {
            let place = tunable.place(weights[at]);
            let far = if place < 0.5 { 1.0 } else { 0.0 };
            let mut moves = [far, (far + place) / 2.0, 1.0 - far].into_iter().map(|place| {
                let mut moved = weights.to_vec();
                moved[at] = tunable.value_at(place);
                moved
            });
            Some((at, (space.values(&moves.find(|moved| space.admits(moved))?), seed)))
        });
        let (moved, mut runs): (Vec<usize>, Vec<_>) = moves.unzip();
        if moved.is_empty() {
            return Ok(());
        }
        runs.push((space.values(weights), seed));
        let metrics = self.players.play(&runs)?;
        for (at, outcome) in moved.into_iter().zip(&metrics) {
            self.pool.matters[at] = Some(outcome) != metrics.last();
        }
        Ok(())
    }

    /// Adds a set, unless the pool has it or the Methods refuse it.
    fn add(&mut self, weights: Weights) -> Option<usize> {
        let is_new = self.pool.sets.iter().all(|set| set.weights != weights);
        (is_new && self.space.admits(&weights)).then(|| self.pool.place_of(weights))
    }

    fn add_new(&mut self, mut draw: impl FnMut(&mut Pcg64Mcg) -> Weights) -> Option<usize> {
        (0..DRAWS).find_map(|_| {
            let weights = draw(&mut self.random);
            self.add(weights)
        })
    }

    /// No two runs share a seed, or the search would breed for the few worlds that they all saw.
    fn play(&mut self, places: &[usize]) -> Result<()> {
        let count = self.policy.plan.runs_per_set.into();
        let places: Vec<usize> = places.iter().flat_map(|&at| std::iter::repeat_n(at, count)).collect();
        let runs = places.iter().map(|&at| (self.space.values(&self.pool.sets[at].weights), self.seed()));
        let runs: Vec<_> = runs.collect();
        for (at, metrics) in places.into_iter().zip(self.players.play(&runs)?) {
            if !self.space.metrics.iter().any(|name| metrics.contains_key(name)) {
                let cause = unknown("metric", &self.space.metrics[0], metrics.keys());
                return Err(Error::refused(format!("the game reports none of the mind's metrics: {cause}")));
            }
            self.pool.sets[at].runs.push(self.space.measures(&metrics));
        }
        Ok(())
    }

    fn seed(&mut self) -> u64 {
        self.random.random::<u32>().into()
    }

    fn prune(&mut self, study: &Study) {
        let surveyed = self.pool.surveyed;
        let room = usize::from(self.policy.plan.most_sets).saturating_sub(surveyed);
        let mut kept: Vec<bool> = (0..self.pool.sets.len()).map(|at| at < surveyed).collect();
        study.leaders().filter(|&at| at >= surveyed).take(room).for_each(|at| kept[at] = true);
        let mut kept = kept.into_iter();
        self.pool.sets.retain(|_| kept.next().unwrap_or(true));
    }
}
