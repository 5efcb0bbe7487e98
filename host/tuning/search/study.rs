//! What the scores and the pool's runs say of any weights, played or not.

use nalgebra::{DMatrix, DVector};

use super::{Pool, Set, Space, Weights};
use crate::Result;
use crate::runtime::record::Course;
use crate::tuning::model::{Contest, Features, Response, Sample, Taste, Trend, mean_and_spread, measure};
use crate::tuning::policy::{Appraisal, Policy, Prospect};
use crate::tuning::{Aim, Goal};

/// The name under which the pool keeps the scales for the stars. No metric can have it.
const STARS: &str = ":stars";

/// What the designer likes. Unattended runs do not change it, so one serves a whole search.
pub struct Reckoning<'a> {
    pub goal: &'a Goal,
    pub space: &'a Space,
    pub policy: &'a Policy,
    pub features: Features<'a>,
    pub taste: Taste,
}

impl<'a> Reckoning<'a> {
    pub fn new(goal: &'a Goal, space: &'a Space, policy: &'a Policy, pool: &Pool) -> Result<Self> {
        let features = Features::new(&policy.model, goal, space, pool);
        let taste = Taste::fit(&policy.model, goal, &features, space, pool)?;
        Ok(Self { goal, space, policy, features, taste })
    }

    /// The pool must have a set. With `learns`, it works out anew how much each weight matters.
    pub fn study(&self, pool: &mut Pool, learns: bool) -> Study<'_> {
        let hand_set = self.space.hand_set();
        let trend = Trend::fit(&self.features, &self.taste, self.space, pool);
        let sets: Vec<_> = pool.sets.iter().map(|set| set.weights.clone()).collect();
        let (mut surprises, mut samples) = (trend.forecast(&self.space.places(&sets)).0, Vec::new());
        for (set, mut column) in pool.sets.iter().zip(surprises.column_iter_mut()) {
            // The weights' own terms are known exactly, so they are left out of what has to be fitted.
            let each = set.runs.iter().map(|run| self.features.of(&hand_set, &run.metrics) - &column);
            let each = self.features.gather(each);
            column.copy_from(&each.column_mean());
            samples.push(self.sample(set, self.taste.stars(&each).as_slice().to_vec()));
        }
        let mut scales = std::mem::take(&mut pool.scales);
        let mut respond = |name: &str, samples: &[Sample], flat_unit| {
            let response = Response::fit(samples, scales.get(name).map(Vec::as_slice), learns, flat_unit);
            scales.insert(name.into(), response.scales.clone());
            response
        };
        // With aims alone there are no stars to be unsure of.
        let has_stars = self.goal.aims().is_empty() || self.goal.judgements().next().is_some();
        let stars = respond(STARS, &samples, if has_stars { 0.5 } else { 1e-6 });

        let mut aims = Vec::new();
        for (metric, &aim) in self.goal.aims() {
            // An agent that never gets as far as a Review has met nothing.
            let lacking = (metric == Course::EXPECTS_MET).then_some(0.0);
            let amounts = |set: &Set| {
                set.runs.iter().filter_map(|run| measure(&run.metrics, metric).or(lacking)).collect()
            };
            let mut samples: Vec<_> = pool.sets.iter().map(|set| self.sample(set, amounts(set))).collect();
            samples.retain(|sample| !sample.amounts.is_empty());
            // A later run may report it.
            if !pool.has_reported(metric) {
                continue;
            }
            let usual = samples.iter().take(pool.usual_sets());
            let usual: Vec<f64> = usual.flat_map(|it| it.amounts.clone()).collect();
            let (usual, spread) = mean_and_spread(&usual);
            let spread = if spread > 0.0 { spread } else { 1.0 };
            aims.push(Aimed { aim, usual, spread, response: respond(metric, &samples, spread) });
        }
        pool.scales = scales;
        let recommended = self.space.nearest_to(&pool.leader);
        Study { reckoning: self, trend, surprises, stars, aims, recommended }
    }

    fn sample(&self, set: &Set, amounts: Vec<f64>) -> Sample {
        Sample { places: self.space.places(std::slice::from_ref(&set.weights)).data.into(), amounts }
    }
}

struct Aimed {
    aim: Aim,
    usual: f64,
    spread: f64,
    response: Response,
}

pub struct Study<'a> {
    pub reckoning: &'a Reckoning<'a>,
    pub trend: Trend,
    /// How far the mean terms of each of the pool's sets are from the trend.
    surprises: DMatrix<f64>,
    /// What those are worth.
    pub stars: Response,
    aims: Vec<Aimed>,
    recommended: Weights,
}

/// What is expected of some sets.
pub struct Forecast {
    /// A column for each.
    pub terms: DMatrix<f64>,
    pub appraisals: Vec<Appraisal>,
}

impl<'a> Study<'a> {
    pub fn forecast(&self, sets: &[Weights]) -> Forecast {
        let Reckoning { goal, space, features, taste, policy } = self.reckoning;
        let viewings = goal.viewings();
        let with_start = [sets, &[space.hand_set()]].concat();
        let places = space.places(&with_start);
        let (shares, unsure) = self.stars.blend(&places);
        let (mut terms, trend_unsure) = self.trend.forecast(&places);
        terms += &self.surprises * shares;
        for (column, weights) in terms.as_mut_slice().chunks_mut(features.rows()).zip(&with_start) {
            features.write_weights(column, weights);
        }
        let start = terms.column(sets.len()).into_owned();
        let terms = terms.remove_column(sets.len());
        let stars = taste.stars(&terms);
        let doubts = taste.doubts(&terms.map_with_location(|row, _, it| it - start[row]));
        let aims: Vec<_> = self.aims.iter().map(|it| (it, it.response.forecast(&places))).collect();

        let appraise = |(at, weights): (usize, &Weights)| Appraisal {
            stars: policy.model.usual_stars + stars[at],
            unsure: libm::hypot(unsure[at], trend_unsure[at]),
            doubt: doubts[at],
            distance: space.distance(weights),
            moved: space.tunables.iter().zip(weights).filter(|(it, value)| it.hand_set != **value).count(),
            is_recommended: *weights == self.recommended,
            viewings,
            aims: aims.iter().map(|(aimed, (means, unsure))| aimed.prospect(means[at], unsure[at])).collect(),
        };
        Forecast { appraisals: sets.iter().enumerate().map(appraise).collect(), terms }
    }

    /// These sets with the most worthy first. Ties go to the earlier one.
    pub fn rank(
        &self,
        sets: Vec<Weights>,
        worth: impl Fn(&Policy, &Appraisal) -> Result<f64>,
    ) -> Result<Vec<(Weights, f64)>> {
        let appraisals = self.forecast(&sets).appraisals;
        let worths =
            appraisals.iter().map(|set| worth(self.reckoning.policy, set)).collect::<Result<Vec<_>>>()?;
        let mut ranked: Vec<_> = sets.into_iter().zip(worths).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(ranked)
    }

    /// The pool's sets that leave the held values alone, and break no scenario.
    pub fn allowed(&self, pool: &Pool) -> Vec<Weights> {
        let sets = pool.sets.iter().map(|set| &set.weights);
        sets.filter(|weights| self.reckoning.space.respects(weights)).cloned().collect()
    }

    pub fn contest(&self, sets: &[Weights]) -> Result<Contest<'a>> {
        let Forecast { terms, appraisals } = self.forecast(sets);
        let Reckoning { policy, taste, .. } = self.reckoning;
        let worths =
            appraisals.iter().map(|set| policy.worth_recommending(set)).collect::<Result<Vec<_>>>()?;
        Ok(Contest::new(taste, &terms, DVector::from_vec(worths)))
    }
}

impl Aimed {
    fn prospect(&self, mean: f64, unsure: f64) -> Prospect {
        let (origin, sign) = match self.aim {
            Aim::Most => (self.usual, 1.0),
            Aim::Least => (self.usual, -1.0),
            Aim::Target(target) => (target, 1.0),
        };
        let is_target = matches!(self.aim, Aim::Target(_));
        Prospect { is_target, ahead: sign * (mean - origin) / self.spread, unsure: unsure / self.spread }
    }
}
