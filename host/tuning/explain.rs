//! Says what the designer seems to like, and what the best weights do about it.

use nalgebra::{DMatrix, DVector};
use serde::Serialize;

use super::Judgement;
use super::model::{Aspect, is_activity, mean_and_spread, measure, share_below};
use super::search::{Pool, Reckoning, Study};

const CURVE_POINTS: usize = 25;
/// A liking is told of if it has this chance of being real, and makes this many stars of difference.
const WORTH_TELLING: (f64, f64) = (0.3, 0.3);
/// A move is said to change a metric if it does so by this many standard deviations, and this many standard errors.
const TELLING_SHIFT: (f64, f64) = (0.2, 3.0);

/// Why some weights are the best so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// What the designer seems to like, the surest first.
    pub likes: Vec<Liking>,
    /// The values that differ from the starting point, the farthest moved first.
    pub shifts: Vec<Shift>,
    /// What becomes of each metric.
    pub effects: Vec<Effect>,
    /// The stars expected at the starting point, if there are scores.
    pub stars_from: Option<f64>,
    /// And with the best weights.
    pub stars_to: Option<f64>,
}

/// One thing that the scores seem to follow.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Liking {
    /// A metric, an activity or, if no metric explains the scores, a PATH.
    pub name: String,
    /// Such as "more meals", or "about 9 naps".
    pub words: String,
    /// What the game says that the metric means.
    pub help: String,
    /// The chance that it is real.
    pub chance: f64,
    /// That chance in words.
    pub sureness: &'static str,
    /// The stars that a run gets for each amount, if all else is usual.
    pub curve: Vec<Point>,
    /// Each scored run.
    pub scored: Vec<Point>,
}

/// A point of a [`Liking`]'s plot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Point {
    /// Of the metric.
    pub amount: f64,
    /// What that gets.
    pub stars: f64,
    /// The standard deviation of the stars, or 0 for a score.
    pub doubt: f64,
}

/// A value that has moved, and what that does on its own.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Shift {
    /// Its PATH.
    pub path: String,
    /// At the starting point.
    pub from: f64,
    /// In the best weights.
    pub to: f64,
    /// Such as "raises meals". What is liked comes first, and then the strongest.
    pub gives: Vec<String>,
}

/// A metric's mean at the starting point and with the best weights, from the search's own runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// Its name.
    pub metric: String,
    /// At the starting point.
    pub from: f64,
    /// With the best weights.
    pub to: f64,
    /// Whether the difference is more than luck.
    pub is_clear: bool,
    /// Whether it is clear, or is of something that is liked or aimed at.
    pub is_worth_telling: bool,
}

pub fn explain(study: &Study<'_>, pool: &Pool, best: &[f64]) -> Explanation {
    let Reckoning { goal, space, features, .. } = study.reckoning;
    let mut likes: Vec<_> =
        features.aspects.iter().filter_map(|aspect| liking(study.reckoning, aspect)).collect();
    likes.extend(liked_weights(study.reckoning));
    likes.sort_by(|a, b| b.chance.total_cmp(&a.chance));

    let liked: Vec<_> = goal.aims().keys().chain(likes.iter().map(|liking| &liking.name)).collect();
    let sides = [space.hand_set(), best.to_vec()];
    let names: indexmap::IndexSet<_> =
        goal.aims().keys().chain(features.aspects.iter().map(|it| &it.name)).collect();
    let effects = names
        .into_iter()
        .filter_map(|name| effect(study, pool, &sides, name, liked.contains(&name)))
        .collect();
    let stars =
        study.forecast(&sides).appraisals.iter().map(|it| it.stars.clamp(1.0, 5.0)).collect::<Vec<_>>();
    let [stars_from, stars_to] = [stars[0], stars[1]].map(|stars| (goal.scored_runs() > 0).then_some(stars));
    let shifts = shifts(study.reckoning, pool, best, &liked);
    Explanation { likes, shifts, effects, stars_from, stars_to }
}

fn sureness(chance: f64) -> &'static str {
    match chance {
        0.95.. => "sure",
        0.75.. => "fairly sure",
        0.5.. => "likely",
        _ => "perhaps",
    }
}

fn amount_words(name: &str, is_more: bool) -> String {
    let way = if is_more { "more" } else { "less" };
    match name.split_once(':') {
        Some(("plan", plan)) => format!("{way} time on the plan {plan}"),
        Some(("act", act)) => format!("{way} time on the Act {act}"),
        _ => format!("{way} {name}"),
    }
}

fn liking(
    Reckoning { goal, policy, features, taste, .. }: &Reckoning<'_>,
    aspect: &Aspect,
) -> Option<Liking> {
    let name = &aspect.name;
    let scored = goal.judgements().filter_map(|judgement| match judgement {
        Judgement::Score { seen, stars, .. } | Judgement::Stretch { seen, stars, .. } => {
            Some(Point { amount: measure(&seen.metrics, name)?, stars: *stars, doubt: 0.0 })
        }
        _ => None,
    });
    let scored: Vec<_> = scored.collect();
    let span = if is_activity(name) { 0.0..1.0 } else { aspect.usual.clone() };
    let span =
        scored.iter().fold(span, |span, Point { amount, .. }| span.start.min(*amount)..span.end.max(*amount));
    let amounts = (0..CURVE_POINTS)
        .map(|nth| span.start + (span.end - span.start) * nth as f64 / (CURVE_POINTS - 1) as f64);
    let amounts: Vec<f64> = amounts.collect();
    let terms = features.gather(amounts.iter().map(|&amount| features.of_amount(aspect, amount)));
    let (stars, doubts) = (taste.stars(&terms), taste.doubts(&terms));
    let (top, swing) = (stars.imax(), stars.max() - stars.min());
    let doubt = taste.doubts(&features.gather([terms.column(top) - terms.column(stars.imin())]))[0];
    let is_shown = 2.0 * share_below(swing / doubt.max(1e-9)) - 1.0;
    let is_a_reason = if is_activity(name) { 1.0 } else { taste.chances[aspect.rows.start] };
    let chance = is_a_reason.min(is_shown);
    if chance < WORTH_TELLING.0 || swing < WORTH_TELLING.1 {
        return None;
    }

    // A peak that is hardly above the end beside it is a plateau.
    let is_at = |end: usize| stars[top] - stars[end] < 0.25 * swing;
    let words = match (is_at(0), is_at(CURVE_POINTS - 1)) {
        (true, true) => format!("little or much {name}, but not between"),
        (false, false) => {
            format!("{name} at about {}", format!("{:.1e}", amounts[top]).parse().unwrap_or(amounts[top]))
        }
        (_, is_more) => amount_words(name, is_more),
    };
    let usual = policy.model.usual_stars + taste.mean[0];
    Some(Liking {
        name: name.clone(),
        words,
        help: goal.game().and_then(|game| game.metrics.get(name)).cloned().unwrap_or_default(),
        chance: chance.min(1.0),
        sureness: sureness(chance),
        curve: (0..CURVE_POINTS)
            .map(|at| Point { amount: amounts[at], stars: usual + stars[at], doubt: doubts[at] })
            .collect(),
        scored,
    })
}

fn liked_weights<'a>(
    Reckoning { space, features, taste, .. }: &'a Reckoning<'_>,
) -> impl Iterator<Item = Liking> + 'a {
    let rows = space.tunables.iter().zip(features.weight_rows.clone());
    rows.filter(|&(_, row)| taste.chances[row] >= WORTH_TELLING.0).map(|(tunable, row)| Liking {
        name: tunable.path.clone(),
        words: format!("a {} {}", if taste.mean[row] > 0.0 { "higher" } else { "lower" }, tunable.path),
        help: "No metric measures what this does.".into(),
        chance: taste.chances[row].min(1.0),
        sureness: sureness(taste.chances[row]),
        curve: Vec::new(),
        scored: Vec::new(),
    })
}

/// A set's own runs if it has a few, and otherwise the trend and a blend of its neighbours'.
fn effect(
    study: &Study<'_>,
    pool: &Pool,
    sides: &[Vec<f64>; 2],
    name: &str,
    is_liked: bool,
) -> Option<Effect> {
    let all: Vec<f64> = pool.sets.iter().flat_map(|set| set.amounts(name)).collect();
    let (usual, spread) = Some(mean_and_spread(&all)).filter(|_| !all.is_empty())?;
    let [from, to] = sides.clone().map(|weights| match pool.set_of(&weights).map(|set| set.amounts(name)) {
        Some(own) if own.len() >= 3 => {
            let (mean, own_spread) = mean_and_spread(&own);
            (mean, own_spread.max(spread / 4.0) / (own.len() as f64 - 1.0).sqrt())
        }
        _ => {
            let sets: Vec<_> = pool.sets.iter().map(|set| set.weights.clone()).chain([weights]).collect();
            let (last, places) = (pool.sets.len(), study.reckoning.space.places(&sets));
            let aspect = study.reckoning.features.aspect(name);
            let trend = aspect.and_then(|aspect| study.trend.amounts(aspect, &places));
            let trend = trend.unwrap_or_else(|| DVector::zeros(sets.len()));
            let shares = study.stars.blend(&places.columns(last, 1).into()).0;
            let means = pool.sets.iter().map(|set| set.amounts(name));
            let means = means.map(|own| if own.is_empty() { usual } else { mean_and_spread(&own).0 });
            let blend = means.zip(&trend).zip(&shares).map(|((mean, trend), share)| (mean - trend) * share);
            (trend[last] + blend.sum::<f64>(), spread * shares.norm())
        }
    });
    let is_clear = (to.0 - from.0).abs() > 2.0 * libm::hypot(from.1, to.1);
    let is_worth_telling = is_clear || (is_liked && from.0 != to.0);
    Some(Effect { metric: name.into(), from: from.0, to: to.0, is_clear, is_worth_telling })
}

/// What each move does is read off a straight line through all the pool's runs, for each metric.
fn shifts(
    Reckoning { space, features, .. }: &Reckoning<'_>,
    pool: &Pool,
    best: &[f64],
    liked: &[&String],
) -> Vec<Shift> {
    let runs = || pool.sets.iter().flat_map(|set| set.runs.iter().map(move |run| (set, run)));
    let places = space.places(&runs().map(|(set, _)| set.weights.clone()).collect::<Vec<_>>());
    let (middle, size) = (places.column_mean(), places.nrows());
    let places = places.map_with_location(|row, _, place| place - middle[row]);
    let normal = &places * places.transpose() + DMatrix::from_diagonal_element(size, size, 0.5);
    let inverse = normal.cholesky().expect("the ridge makes it positive definite").inverse();
    let lines = features.aspects.iter().filter(|aspect| aspect.spread > 0.0).map(|aspect| {
        let amounts =
            runs().map(|(_, run)| measure(&run.metrics, &aspect.name).unwrap_or(aspect.mean) / aspect.spread);
        let amounts = DVector::from_iterator(places.ncols(), amounts);
        let slopes = &inverse * (&places * &amounts);
        (&aspect.name, (amounts - places.tr_mul(&slopes)).variance().sqrt(), slopes)
    });
    let lines: Vec<_> = lines.collect();

    let mut moved: Vec<_> =
        space.tunables.iter().zip(best).enumerate().filter(|(_, (it, to))| it.hand_set != **to).collect();
    moved.sort_by(|(_, a), (_, b)| b.0.shift(*b.1).abs().total_cmp(&a.0.shift(*a.1).abs()));
    let shift = |(at, (tunable, &to)): (usize, (&super::search::Tunable, &f64))| {
        let clear = lines.iter().filter(|(_, scatter, slopes)| {
            slopes[at].abs() > TELLING_SHIFT.1 * scatter * inverse[(at, at)].sqrt()
        });
        let mut gives: Vec<_> =
            clear.map(|(name, _, slopes)| (name, slopes[at] * tunable.shift(to))).collect();
        gives.retain(|(_, size)| size.abs() > TELLING_SHIFT.0);
        gives.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        gives.sort_by_key(|(name, _)| !liked.contains(name));
        let words =
            |(name, size): (_, f64)| format!("{} {name}", if size > 0.0 { "raises" } else { "lowers" });
        let gives = gives.into_iter().take(3).map(words).collect();
        Shift { path: tunable.path.clone(), from: tunable.hand_set, to, gives }
    };
    moved.into_iter().map(shift).collect()
}
