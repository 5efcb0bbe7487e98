//! The spatial workload: every point moves, the index is rebuilt, and every point asks who is near it.

use std::hint::black_box;
use std::time::{Duration, Instant};

use hotwit::spatial::{Grid, Shape};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// How many points the standard workload has.
pub const POINTS: usize = 100_000;
/// The radius of each query.
pub const RADIUS_M: f32 = 10.0;

const SIDE_M: f32 = 2_000.0;
const HEIGHT_M: f32 = 2.0;
const STEP_M: f32 = 0.5;
const CLUSTERS: usize = 100;
const CLUSTER_SPREAD_M: f32 = 50.0;

/// How the points are spread over the 2 km square.
#[derive(Clone, Copy, Debug)]
pub enum Layout {
    /// Evenly.
    Uniform,
    /// In a hundred crowds, each thickest at its middle.
    Clustered,
}

impl Layout {
    /// Every layout, in the order they are reported.
    pub const ALL: [Self; 2] = [Self::Uniform, Self::Clustered];

    /// The layout's name in a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Clustered => "clustered",
        }
    }
}

/// Points that wander. A point's key is its index, which says nothing about where it is.
pub struct Crowd {
    /// Where each point is now.
    pub positions: Vec<[f32; 3]>,
    rng: Pcg64Mcg,
}

impl Crowd {
    /// Places `points` points. The same seed gives the same crowd and the same moves.
    pub fn new(layout: Layout, points: usize, seed: u64) -> Self {
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        let anywhere = |rng: &mut Pcg64Mcg| [(); 2].map(|()| rng.random_range(0.0..SIDE_M));
        let middles = [(); CLUSTERS].map(|()| anywhere(&mut rng));
        let place = |_| {
            let [x, z] = match layout {
                Layout::Uniform => anywhere(&mut rng),
                Layout::Clustered => middles[rng.random_range(0..CLUSTERS)]
                    .map(|middle| middle + (rng.random::<f32>() - rng.random::<f32>()) * CLUSTER_SPREAD_M),
            };
            [x, rng.random_range(0.0..HEIGHT_M), z]
        };
        Self { positions: (0..points).map(place).collect(), rng }
    }

    /// Moves every point. This is the game's work, so it is not timed.
    pub fn step(&mut self) {
        for [x, _, z] in &mut self.positions {
            *x += self.rng.random_range(-STEP_M..STEP_M);
            *z += self.rng.random_range(-STEP_M..STEP_M);
        }
    }
}

/// What a round's queries found, to show that two indexes did the same work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Found {
    /// Hits over all queries. Each point finds itself.
    pub neighbours: u64,
    /// The sum of the hits' keys.
    pub key_sum: u64,
}

impl Found {
    /// Counts one hit.
    #[inline]
    pub fn add(&mut self, key: u32) {
        self.neighbours += 1;
        self.key_sum += u64::from(key);
    }
}

/// One timed rebuild, and one query for each point.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    /// Time to rebuild the index.
    pub rebuild: Duration,
    /// Time for all the queries.
    pub queries: Duration,
    /// What the queries found.
    pub found: Found,
}

impl Round {
    /// Times `rebuild`, then `query` on its result for each position in turn.
    pub fn time<Index>(
        positions: &[[f32; 3]],
        rebuild: impl FnOnce() -> Index,
        mut query: impl FnMut(&Index, [f32; 3], &mut Found),
    ) -> Self {
        let start = Instant::now();
        let index = black_box(rebuild());
        let rebuild = start.elapsed();
        let mut found = Found::default();
        for &position in positions {
            query(&index, position, &mut found);
        }
        let found = black_box(found);
        Self { rebuild, queries: start.elapsed() - rebuild, found }
    }

    /// The rebuild and the queries together.
    pub fn total(&self) -> Duration {
        self.rebuild + self.queries
    }
}

/// One round on hotwit's grid.
pub fn hotwit_round(grid: &mut Grid, positions: &[[f32; 3]]) -> Round {
    let rebuild = move || {
        grid.rebuild(positions.iter().enumerate().map(|(key, &position)| (key as u32, position)));
        grid
    };
    Round::time(positions, rebuild, |grid, center, found| {
        grid.visit(&Shape::sphere(center, RADIUS_M), |hit| found.add(hit.key));
    })
}
