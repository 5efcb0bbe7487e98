//! Tells whether the unattended runs are of the game that the designer has now.

use std::collections::BTreeMap;

use super::Cache;
use crate::base::unknown;
use crate::tuning::model::mean_and_spread;
use crate::tuning::play::Players;
use crate::tuning::search::{Pool, Space};
use crate::tuning::{Goal, Judgement};
use crate::{Error, Result};

/// How many runs are played again: of a game that repeats itself, and of one that does not.
const EXACT_CHECKS: usize = 3;
const NOISY_CHECKS: usize = 12;
/// A shift of this many standard errors is no luck, even among dozens of metrics.
const CLEAR_SHIFT: f64 = 6.0;

/// Refuses runs that all lack a metric which every watched run has. The search would be blind to it.
pub fn has_the_watched_metrics(goal: &Goal, space: &Space, pool: &Pool) -> Result<()> {
    let watched: Vec<_> = goal.judgements().flat_map(Judgement::whole_runs).collect();
    let is_lacking = |name: &&String| {
        !pool.has_reported(name) && watched.iter().all(|seen| seen.metrics.contains_key(*name))
    };
    let can_tell = !watched.is_empty() && pool.unattended().count() >= NOISY_CHECKS;
    let Some(name) = space.metrics.iter().find(is_lacking).filter(|_| can_tell) else { return Ok(()) };
    let mut given = pool.unattended().flat_map(|(.., metrics)| metrics.keys());
    let stray = given.find(|name| !name.contains(':') && !space.metrics.contains(name));
    let hint =
        stray.map(|stray| format!(": {}", unknown("metric", stray, &space.metrics))).unwrap_or_default();
    Err(Error::refused(format!("every watched run has reported `{name}`, and no unattended run has{hint}")))
}

/// Plays some known runs again.
pub fn has_changed(cache: &mut Cache, space: &Space, players: &Players<'_>) -> Result<bool> {
    let pool = cache.all_runs(space);
    // From the last back, since the last are of the best weights.
    let known = |count: usize| {
        let runs = pool.unattended().rev().step_by(pool.unattended().count().div_ceil(count).max(1));
        runs.map(|(weights, seed, metrics)| ((space.values(weights), seed), metrics))
            .unzip::<_, _, Vec<_>, Vec<_>>()
    };
    if pool.repeats {
        let (runs, then) = known(EXACT_CHECKS);
        players.expect(runs.len());
        let now = players.play(&runs)?;
        let Some(other) = then.iter().zip(&now).position(|(then, (now, _))| *then != now) else {
            return Ok(false);
        };
        // Its first two runs may have been alike by luck.
        if players.play(&runs[other..=other])?[0] == now[other] {
            return Ok(true);
        }
        players.check_luck(&runs[other])?;
        cache.pool.repeats = false;
    }

    let (runs, then) = known(NOISY_CHECKS);
    // So few could show no change, and will soon be outnumbered.
    if runs.len() < NOISY_CHECKS / 2 {
        return Ok(false);
    }
    players.expect(runs.len());
    let mut shifts = BTreeMap::<_, Vec<f64>>::new();
    for (then, (metrics, _)) in then.into_iter().zip(players.play(&runs)?) {
        for (name, now) in metrics {
            let shift = then.get(&name).map(|then| now - then);
            shifts.entry(name).or_default().extend(shift);
        }
    }
    let is_clear = |shifts: &Vec<f64>| {
        let (mean, spread) = mean_and_spread(shifts);
        shifts.len() >= NOISY_CHECKS / 2 && mean.abs() > CLEAR_SHIFT * spread / (shifts.len() as f64).sqrt()
    };
    let is_new = |name: &String| shifts.contains_key(name) && !pool.has_reported(name);
    Ok(shifts.values().any(is_clear) || space.metrics.iter().any(is_new))
}
