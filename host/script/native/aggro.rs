//! The raw form of `require("aggro")`. A script works on one agent, which is a column of one.

use super::{entity, index_or_none};
use crate::agent::Turn;
use crate::limits;
use crate::planners::aggro::{self, Scoring, Span};
use crate::script::engine::{Context, Quick};

/// Gives the threat that the entity then has.
fn add_threat(turn: &mut Turn<'_>, id: u64, amount: f64) -> f64 {
    let pending = &mut *turn.pending;
    if pending.threats.iter().len() == limits::THREATS && amount > 0.0 && pending.threats.of(id) == 0.0 {
        pending.warn(format!(
            "more than {} are on its threat list, so the least threats make way",
            limits::THREATS
        ));
    }
    pending.threats.add(id, amount);
    pending.threats.of(id)
}

pub const AGGRO: &[(&str, Quick)] = &[
    ("fall", |_, _, &[full_m, zero_m, distance_m, ..]| Ok(Span::new(full_m, zero_m).fall(distance_m))),
    (
        "level",
        |_, _, &[home_m, target_m, boost, leash_full_m, leash_zero_m, chase_full_m, chase_zero_m, ..]| {
            let leash = Span::new(leash_full_m, leash_zero_m);
            let chase = Span::new(chase_full_m, chase_zero_m);
            Ok(aggro::levels(leash, chase, &[home_m], &[target_m], &[boost]).sum())
        },
    ),
    ("boost", |_, _, &[boost, decay_per_s, elapsed_s, added, ..]| {
        let mut boosts = [boost];
        aggro::decay_boosts(&mut boosts, decay_per_s, elapsed_s);
        aggro::add_hits(&mut boosts, added);
        Ok(boosts[0])
    }),
    (
        "score",
        |_,
         _,
         &[
            distance_m,
            is_player,
            companion_m,
            level,
            consider_m,
            priority,
            bias_max,
            gap_full_m,
            gap_zero_m,
        ]| {
            let scoring = Scoring::new(consider_m, priority, bias_max, Span::new(gap_full_m, gap_zero_m));
            Ok(scoring.scores(level, companion_m, &[distance_m], &[is_player > 0.0]).sum())
        },
    ),
    ("add_threat", |Context { turn, .. }, cells, &[memory, amount, ..]| {
        let id = entity(&turn.exchange(cells), memory).ok_or("only a memory of a thing can be a threat")?;
        Ok(add_threat(turn, id, amount))
    }),
    ("add_threat_of_source", |Context { turn, .. }, _, &[message, amount, ..]| {
        Ok(turn.source_of(message as usize).map_or(0.0, |id| add_threat(turn, id, amount)))
    }),
    ("decay_threats", |Context { turn, .. }, _, &[share_kept, ..]| {
        turn.pending.threats.decay(share_kept);
        Ok(0.0)
    }),
    ("count_threats", |Context { turn, .. }, _, _| Ok(turn.pending.threats.iter().len() as f64)),
    ("threat_of", |Context { turn, .. }, cells, args| {
        Ok(entity(&turn.exchange(cells), args[0]).map_or(0.0, |id| turn.pending.threats.of(id)))
    }),
    ("top_threat", |Context { turn, .. }, cells, _| {
        let exchange = turn.exchange(cells);
        let top = turn.pending.threats.top(|id| exchange.find(id).is_some());
        Ok(index_or_none(top.and_then(|(id, _)| exchange.find(id))))
    }),
];
