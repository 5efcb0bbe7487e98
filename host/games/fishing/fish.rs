//! One fish: where it swims, and what tempts it.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::Vec2;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::{STROKE_S, lake};
use crate::games::{heading, power};

/// From this weight up, a fish counts as big.
pub const BIG_KG: f32 = 5.0;

/// Fish of a size live at the same depth and behave alike.
pub struct Species {
    pub count: usize,
    pub size_kg: Range<f32>,
    offshore_m: Range<f32>,
    cruise_m_per_s: f32,
    /// From 0 to 1: how slow it is to trust a bait, and how easily a cast scares it.
    pub wariness: f32,
    /// How far off it notices a bait.
    pub scent_m: f32,
}

#[rustfmt::skip]
pub const SPECIES: [Species; 3] = [
    Species { count: 30, size_kg: 0.3..1.5, offshore_m: 3.0..16.0, cruise_m_per_s: 0.5, wariness: 0.1, scent_m: 4.0 },
    Species { count: 9, size_kg: 1.5..3.0, offshore_m: 12.0..24.0, cruise_m_per_s: 0.4, wariness: 0.35, scent_m: 5.0 },
    Species { count: 5, size_kg: BIG_KG..12.5, offshore_m: 21.0..34.0, cruise_m_per_s: 0.25, wariness: 0.65, scent_m: 7.0 },
];

#[derive(Clone, Copy, PartialEq)]
pub enum Bait {
    Worm,
    Spinner,
    Minnow,
}

impl Bait {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Worm, Self::Spinner, Self::Minnow].into_iter().find(|bait| bait.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Worm => "worm",
            Self::Spinner => "spinner",
            Self::Minnow => "minnow",
        }
    }

    /// From 0 to 1. A fish of half or twice the size that it suits best finds it about half as tempting.
    pub fn appeal(self, size_kg: f32) -> f32 {
        let suits_kg = match self {
            Self::Worm => 0.7,
            Self::Spinner => 2.2,
            Self::Minnow => 8.0,
        };
        libm::expf(-1.5 * power(libm::logf(size_kg / suits_kg), 2))
    }
}

pub struct Fish {
    pub id: u64,
    pub species: &'static Species,
    pub size_kg: f32,
    /// Along the shore, and out from it.
    pub pos: Vec2,
    /// Whether an angler's line decides where it goes.
    pub engaged: bool,
    /// For how much longer it ignores every bait.
    pub shy_s: f32,
    waypoint: Vec2,
    /// Its own stream, so that what happens to one fish does not change where the others swim.
    luck: Pcg32,
}

impl Fish {
    pub fn new(id: u64, species: &'static Species, mut luck: Pcg32) -> Self {
        // Squared, so that the heaviest of a species are the rarest.
        let Range { start, end } = species.size_kg;
        let size_kg = ((start + (end - start) * power(luck.random::<f32>(), 2)) * 10.0).round() / 10.0;
        let pos =
            Vec2::new(luck.random_range(0.0..lake::WIDTH_M), luck.random_range(species.offshore_m.clone()));
        Self { id, species, size_kg, pos, engaged: false, shy_s: 0.0, waypoint: pos, luck }
    }

    /// Swims for one stroke.
    pub fn wander(&mut self) {
        self.shy_s -= STROKE_S;
        if self.pos == self.waypoint {
            let Range { start, end } = self.species.offshore_m;
            let ahead = self.pos + heading(self.luck.random_range(0.0..TAU)) * 8.0;
            self.waypoint = ahead.clamp(Vec2::new(0.0, start), Vec2::new(lake::WIDTH_M, end));
        }
        self.pos = self.pos.move_towards(self.waypoint, self.species.cruise_m_per_s * STROKE_S);
    }

    /// Whether it breaks the surface in this stroke. A big one does about once a minute.
    pub fn leaps(&mut self) -> bool {
        self.size_kg >= BIG_KG && self.luck.random::<f32>() < STROKE_S / 60.0
    }

    /// Frees it from any line. The warier it is, the longer it stays off its food.
    pub fn scare(&mut self) {
        (self.engaged, self.shy_s) = (false, 6.0 + 30.0 * self.species.wariness);
    }
}

/// Such as "a 7.2 kg fish".
pub fn describe(size_kg: f32) -> String {
    let article = if matches!(size_kg as u32, 8 | 11) { "an" } else { "a" };
    format!("{article} {size_kg:.1} kg fish")
}
