//! What the scores say of every set in the pool.

use nalgebra::{DMatrix, DVector};

use super::Goal;
use super::features::Features;
use super::policy::{Appraisal, Policy, Tally};
use super::pool::Pool;
use super::space::Space;
use super::taste::Taste;
use super::trend::Trend;
use crate::Result;

pub struct Study {
    pub trend: Trend,
    /// The places of the pool's sets, with the one most worth showing first.
    pub to_show: Vec<usize>,
    /// Likewise, with the one most worth recommending first.
    pub to_recommend: Vec<usize>,
}

impl Study {
    pub fn new(goal: &Goal, space: &Space, policy: &Policy, pool: &Pool) -> Result<Self> {
        let features = Features::new(&policy.model, space, pool);
        let taste = fit(goal, space, policy, &features)?;

        let (mut means, mut squares, mut freedom) = (Vec::new(), 0.0, 0);
        let unplayed = [vec![None; space.metrics.len()]];
        for set in &pool.sets {
            let runs = if set.runs.is_empty() { &unplayed[..] } else { &set.runs };
            let each = features.of(runs.iter().map(|run| (&set.weights[..], run)));
            squares += taste.stars(&each).variance() * runs.len() as f64;
            freedom += runs.len() - 1;
            means.push(each.column_mean());
        }
        let means = DMatrix::from_columns(&means);
        let luck = (squares / freedom.max(1) as f64).max(0.0).sqrt();
        let (stars, doubts): (DVector<f64>, _) = (taste.stars(&means), taste.doubts(&means));
        let trend = Trend::fit(space, pool, &stars);

        let appraisals = pool.sets.iter().enumerate().map(|(at, set)| Appraisal {
            stars: stars[at],
            doubt: doubts[at],
            trend: trend.fitted[at],
            luck,
            runs: set.runs.len(),
            distance: space.tunables.iter().zip(&set.weights).map(|(it, &value)| it.shift(value).abs()).sum(),
            is_recommended: space.values(&set.weights) == pool.recommended,
        });
        let (appraisals, scores): (Vec<_>, _) = (appraisals.collect(), Tally::of(goal));
        let to_show = rank(appraisals.iter().map(|set| policy.worth_showing(set, &scores)))?;
        let to_recommend = rank(appraisals.iter().map(|set| policy.worth_recommending(set)))?;
        Ok(Self { trend, to_show, to_recommend })
    }

    /// Every set's place, taken from the two rankings in turn.
    pub fn leaders(&self) -> impl Iterator<Item = usize> {
        let mut seen = vec![false; self.to_show.len()];
        let both = self.to_recommend.iter().zip(&self.to_show).flat_map(|(&a, &b)| [a, b]);
        both.filter(move |&at| !std::mem::replace(&mut seen[at], true))
    }
}

fn fit(goal: &Goal, space: &Space, policy: &Policy, features: &Features<'_>) -> Result<Taste> {
    let scores = goal.scores.values().rev().take(policy.model.latest_scores.into());
    let runs = scores.clone().map(|score| (space.nearest(&score.weights), space.measures(&score.metrics)));
    let runs: Vec<_> = runs.collect();
    let stars: Vec<f64> = scores.map(|score| score.stars).collect();
    Taste::fit(&policy.model, &features.of(runs.iter().map(|(weights, run)| (&weights[..], run))), &stars)
}

/// Ties go to the earlier set, and so to the hand-set one.
fn rank(worths: impl Iterator<Item = Result<f64>>) -> Result<Vec<usize>> {
    let worths: Vec<f64> = worths.collect::<Result<_>>()?;
    let mut places: Vec<usize> = (0..worths.len()).collect();
    places.sort_by(|&a, &b| worths[b].total_cmp(&worths[a]));
    Ok(places)
}
