//! The arithmetic of aggro, over columns of agents or targets.
//!
//! Scripts reach the same functions through `require("aggro")`. What to do about the numbers is up to
//! `scripts/planners/aggro.lua`.
//!
//! ```
//! use hotwit::aggro::{self, Span};
//!
//! let (leash, chase) = (Span::new(2.5, 15.0), Span::new(4.0, 11.0));
//! let (from_home_m, to_target_m, boosts) = ([0.0, 8.75], [7.5, 4.0], [0.0, 0.25]);
//! let levels: Vec<f64> = aggro::levels(leash, chase, &from_home_m, &to_target_m, &boosts).collect();
//! assert_eq!(levels, [0.5, 0.75]);
//! ```

/// The distances between which something falls from 1 to 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    full_m: f64,
    zero_m: f64,
}

impl Span {
    /// If `zero_m` is not beyond `full_m`, the fall is a step just after `full_m`.
    pub const fn new(full_m: f64, zero_m: f64) -> Self {
        Self { full_m, zero_m }
    }

    /// 1 up to the first distance, 0 from the second on, and linear between. NaN gives 0.
    #[inline]
    pub fn fall(self, distance_m: f64) -> f64 {
        if distance_m <= self.full_m {
            1.0
        } else if distance_m < self.zero_m {
            (self.zero_m - distance_m) / (self.zero_m - self.full_m)
        } else {
            0.0
        }
    }
}

/// Each agent's aggro, from 0 to 1. An agent with nothing to chase is infinitely far from its target.
///
/// It ends with the shortest column.
pub fn levels<'a>(
    leash: Span,
    chase: Span,
    from_home_m: &'a [f64],
    to_target_m: &'a [f64],
    boosts: &'a [f64],
) -> impl ExactSizeIterator<Item = f64> + 'a {
    let rows = from_home_m.iter().zip(to_target_m).zip(boosts);
    rows.map(move |((&home_m, &target_m), boost)| {
        (leash.fall(home_m) * chase.fall(target_m) + boost).min(1.0)
    })
}

/// Adds to each boost, up to 1.
pub fn add_hits(boosts: &mut [f64], hit_boost: f64) {
    for boost in boosts.iter_mut() {
        *boost = (*boost + hit_boost).min(1.0);
    }
}

/// Lets each boost fall for a while, down to 0.
pub fn decay_boosts(boosts: &mut [f64], decay_per_s: f64, elapsed_s: f64) {
    for boost in boosts.iter_mut() {
        *boost = (*boost - decay_per_s * elapsed_s).max(0.0);
    }
}

/// How an agent ranks its targets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scoring {
    /// The distance at which nearness stops counting.
    pub consider_m: f64,
    /// What a player gets for being one.
    pub player_priority: f64,
    /// What a player gets besides, at full aggro and with a companion as near.
    pub player_bias_max: f64,
    /// How that bias falls with the difference between their distances.
    pub gap: Span,
}

impl Scoring {
    /// From its fields, in order.
    pub const fn new(consider_m: f64, player_priority: f64, player_bias_max: f64, gap: Span) -> Self {
        Self { consider_m, player_priority, player_bias_max, gap }
    }

    /// The score of each of one agent's targets. `companion_m` is how far the nearest companion is, or infinite.
    pub fn scores<'a>(
        self,
        aggro: f64,
        companion_m: f64,
        distances_m: &'a [f64],
        are_players: &'a [bool],
    ) -> impl ExactSizeIterator<Item = f64> + 'a {
        distances_m.iter().zip(are_players).map(move |(&distance_m, &is_player)| {
            let bias = self.player_bias_max * aggro * self.gap.fall((distance_m - companion_m).abs());
            Span::new(0.0, self.consider_m).fall(distance_m)
                + if is_player { self.player_priority + bias } else { 0.0 }
        })
    }
}
