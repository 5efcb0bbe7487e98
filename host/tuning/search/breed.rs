//! Makes new weight sets. A value that is held, or has never been seen to matter, stays at home.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::{Space, Study, Tunable, Weights};
use crate::Result;
use crate::base::maths::normal;
use crate::tuning::policy::{Plan, Policy};

/// How many steps along its range each value of the best set is tried at.
const POLISH_STEPS: u8 = 6;

pub struct Breeder<'a> {
    pub space: &'a Space,
    pub plan: &'a Plan,
    pub matters: Vec<bool>,
}

impl Breeder<'_> {
    /// Anywhere in the ranges.
    pub fn scatter(&self, random: &mut Pcg64Mcg) -> Weights {
        self.each(|_, tunable| tunable.value_at(random.random()))
    }

    /// Each value from either parent, and then perhaps nudged, or put back where the designer had it.
    pub fn cross(&self, parents: [&[f64]; 2], random: &mut Pcg64Mcg) -> Weights {
        self.each(|at, tunable| {
            let (value, draw) = (parents[random.random_range(0..2)][at], random.random::<f64>());
            if draw < self.plan.mutation_chance {
                let nudge = self.plan.mutation_size * normal(random);
                tunable.value_at(tunable.place(value) + nudge)
            } else if draw < self.plan.mutation_chance + self.plan.homing_chance {
                tunable.hand_set
            } else {
                value
            }
        })
    }

    /// The nearest that may be played to these.
    pub fn adopt(&self, weights: &[f64]) -> Weights {
        self.each(|at, _| weights[at])
    }

    /// Breeds from these by the forecasts alone, with no run played. Gives all that it tried, the best first.
    pub fn evolve(
        &self,
        study: &Study<'_>,
        from: Vec<Weights>,
        daring: f64,
        random: &mut Pcg64Mcg,
    ) -> Result<Vec<Weights>> {
        let rank = |sets| study.rank(sets, |policy, set| policy.worth_playing(set, daring));
        let mut ranked = rank(from)?;
        for _ in 0..self.plan.imagined_generations {
            let parents = &ranked[..ranked.len().min(self.plan.parents.into())];
            let children = (0..self.plan.imagined_children).map(|_| {
                let pair = [(); 2].map(|()| &parents[random.random_range(0..parents.len())].0[..]);
                self.cross(pair, random)
            });
            ranked.extend(rank(children.collect())?);
            ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
            ranked.dedup_by(|a, b| a.0 == b.0);
        }
        Ok(ranked.into_iter().map(|(weights, _)| weights).collect())
    }

    /// Each value where it is most worth recommending while the others stay as they are here.
    pub fn polish(&self, study: &Study<'_>, weights: &[f64]) -> Result<Weights> {
        let mut variants = vec![weights.to_vec()];
        for (at, tunable) in self.space.tunables.iter().enumerate().filter(|&(at, _)| self.is_free(at)) {
            let steps =
                (0..=POLISH_STEPS).map(|step| tunable.value_at(f64::from(step) / f64::from(POLISH_STEPS)));
            for value in [tunable.hand_set].into_iter().chain(steps) {
                variants.push(weights.to_vec());
                variants.last_mut().into_iter().for_each(|variant| variant[at] = value);
            }
        }
        let ranked = study.rank(variants, Policy::worth_recommending)?;
        let better: Vec<_> =
            ranked.iter().map(|it| &it.0).take_while(|variant| *variant != weights).collect();
        Ok(self.each(|at, _| {
            better.iter().map(|it| it[at]).find(|&it| it != weights[at]).unwrap_or(weights[at])
        }))
    }

    pub fn is_free(&self, at: usize) -> bool {
        self.matters[at] && self.space.tunables[at].held.is_none()
    }

    fn each(&self, mut value: impl FnMut(usize, &Tunable) -> f64) -> Weights {
        let tunables = self.space.tunables.iter().enumerate();
        tunables
            .map(|(at, tunable)| if self.is_free(at) { value(at, tunable) } else { tunable.home() })
            .collect()
    }
}
