//! Makes new weight sets. A value that has never been seen to matter is left as it was set.

use rand::RngExt;
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

use super::policy::Policy;
use super::space::{Space, Tunable, Weights};
use super::trend::Trend;
use crate::Result;

/// How many steps along a range are looked at for the best of a trend.
const TREND_STEPS: u8 = 10;

pub struct Breeder<'a> {
    pub space: &'a Space,
    pub policy: &'a Policy,
    pub matters: &'a [bool],
}

impl Breeder<'_> {
    /// Anywhere in the ranges.
    pub fn scatter(&self, random: &mut Pcg64Mcg) -> Weights {
        self.each(|_, tunable| tunable.value_at(random.random()))
    }

    /// Each value from either parent, and then perhaps nudged, or put back where the designer had it.
    pub fn cross(&self, parents: [&[f64]; 2], random: &mut Pcg64Mcg) -> Weights {
        let plan = &self.policy.plan;
        self.each(|at, tunable| {
            let (value, draw) = (parents[random.random_range(0..2)][at], random.random::<f64>());
            if draw < plan.mutation_chance {
                let nudge = plan.mutation_size * random.sample::<f64, _>(StandardNormal);
                tunable.value_at(tunable.place(value) + nudge)
            } else if draw < plan.mutation_chance + plan.homing_chance {
                tunable.hand_set
            } else {
                value
            }
        })
    }

    /// Each value as it is here, unless the trend says that its move is not worth making.
    pub fn tidy(&self, weights: &[f64], trend: &Trend) -> Result<Weights> {
        self.best_of(trend, |at, _| vec![weights[at]])
    }

    /// Each value where the trend likes it best.
    pub fn summit(&self, trend: &Trend) -> Result<Weights> {
        let places = (0..=TREND_STEPS).map(|step| f64::from(step) / f64::from(TREND_STEPS));
        self.best_of(trend, |_, tunable| places.clone().map(|place| tunable.value_at(place)).collect())
    }

    /// The nearest that may be played to these.
    pub fn adopt(&self, weights: &[f64]) -> Weights {
        self.each(|at, _| weights[at])
    }

    fn best_of(&self, trend: &Trend, choices: impl Fn(usize, &Tunable) -> Vec<f64>) -> Result<Weights> {
        let mut weights = self.space.hand_set();
        for (at, tunable) in self.space.tunables.iter().enumerate().filter(|&(at, _)| self.matters[at]) {
            let mut best = 0.0;
            for value in choices(at, tunable) {
                let worth = self.policy.worth_moving(&trend.of_move(at, tunable.shift(value)))?;
                if worth > best {
                    (best, weights[at]) = (worth, value);
                }
            }
        }
        Ok(weights)
    }

    fn each(&self, mut value: impl FnMut(usize, &Tunable) -> f64) -> Weights {
        let tunables = self.space.tunables.iter().enumerate();
        tunables
            .map(|(at, tunable)| if self.matters[at] { value(at, tunable) } else { tunable.hand_set })
            .collect()
    }
}
