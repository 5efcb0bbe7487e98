//! Every kind of judgement comes to the same thing: some sum of the model's terms lies between two bounds.

use std::ops::Range;

use nalgebra::DVector;

use super::{Aspect, Features, is_activity, mean_and_spread};
use crate::tuning::policy::Model;
use crate::tuning::search::{Pool, Space};
use crate::tuning::{Judgement, Seen, Way};

/// Stands for no bound, in stars.
const FAR: f64 = 1e3;

pub struct Reading {
    pub terms: DVector<f64>,
    /// In stars above the usual.
    pub within: Range<f64>,
    /// As a multiple of a score's noise.
    pub noise: f64,
    /// How many answers a slip could have given.
    pub answers: f64,
    /// How many runs have been judged since.
    pub age: f64,
}

/// The likings that round to these stars. 1 and 5 mean "or worse" and "or better".
pub fn bounds(model: &Model, stars: f64) -> Range<f64> {
    let low = if stars <= 1.0 { -FAR } else { stars - 0.5 - model.usual_stars };
    low..if stars >= 5.0 { FAR } else { stars + 0.5 - model.usual_stars }
}

pub fn read(
    judgement: &Judgement,
    model: &Model,
    features: &Features<'_>,
    space: &Space,
    pool: &Pool,
) -> Vec<Reading> {
    let whole = |seen: &Seen| features.of(&space.nearest(&seen.weights), &seen.metrics);
    let score =
        |terms, stars| Reading { terms, within: bounds(model, stars), noise: 1.0, answers: 5.0, age: 0.0 };
    vec![match judgement {
        Judgement::Score { seen, stars, .. } => score(whole(seen), *stars),
        Judgement::Stretch { seen, stars, .. } => {
            let mut used = seen.weights.clone();
            used.retain(|path, _| space.bears_on(path, &seen.metrics));
            score(features.of(&space.nearest(&used), &seen.metrics), *stars)
        }
        Judgement::Preference { better, worse, tie } => {
            let within = if *tie { -model.tie_stars..model.tie_stars } else { 0.0..FAR };
            Reading {
                terms: whole(better) - whole(worse),
                within,
                noise: 2_f64.sqrt(),
                answers: 3.0,
                age: 0.0,
            }
        }
        Judgement::Wish { metric, way, than, .. } => {
            let start =
                pool.set_of(&space.hand_set()).map(|set| set.amounts(metric)).filter(|it| !it.is_empty());
            let than = than.or_else(|| start.map(|amounts| mean_and_spread(&amounts).0));
            return features
                .aspect(metric)
                .map(|aspect| read_wish(model, features, aspect, *way, than))
                .unwrap_or_default();
        }
    }]
}

/// "More" says that a little more would be better. It also says that much less would not be, or a low score with it
/// could be taken for a dislike of the metric.
fn read_wish(
    model: &Model,
    features: &Features<'_>,
    aspect: &Aspect,
    way: Way,
    than: Option<f64>,
) -> Vec<Reading> {
    let better = |amount, than, by: f64| {
        let terms = features.of_amount(aspect, amount) - features.of_amount(aspect, than);
        Reading { terms, within: by..FAR, noise: model.wish_noise, answers: 2.0, age: 0.0 }
    };
    let (sign, far_end) = if way == Way::More { (1.0, aspect.usual.start) } else { (-1.0, aspect.usual.end) };
    if is_activity(&aspect.name) {
        return vec![better(sign * model.wish_share, 0.0, model.wish_stars)];
    }
    // Past the clip the curve is flat, and the wish would say nothing.
    let reach = (model.clip - 1.0).max(0.0) * aspect.spread;
    let than = than.unwrap_or(aspect.mean).clamp(aspect.mean - reach, aspect.mean + reach);
    let mut readings = vec![better(than + sign * aspect.spread, than, model.wish_stars)];
    let behind =
        [far_end, far_end.midpoint(than)].into_iter().filter(|amount| sign * (than - amount) > aspect.spread);
    readings.extend(behind.map(|amount| better(than, amount, 0.0)));
    readings
}
