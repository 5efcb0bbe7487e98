//! hotwit's grid beside kiddo and rstar, on one thread: `cargo bench --bench spatial`.
//!
//! The world is nearly flat, so a tree wastes its splits on height. Each peer therefore also runs as a 2D
//! tree over the ground whose hits are checked in 3D, and hotwit is compared with the fastest of all four.

#[path = "command/spatial_workload.rs"]
mod workload;

use std::ops::ControlFlow;

use hotwit::spatial::Grid;
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use workload::{Crowd, Found, Layout, POINTS, RADIUS_M, Round, hotwit_round};

const ROUNDS: usize = 11;
const TARGET_SPEEDUP: f64 = 5.0;
const RADIUS_SQUARED: f32 = RADIUS_M * RADIUS_M;

type Peer = fn(&[[f32; 3]]) -> Round;

const PEERS: [(&str, Peer); 4] =
    [("kiddo 3D", kiddo_3d), ("kiddo 2D", kiddo_2d), ("rstar 3D", rstar_3d), ("rstar 2D", rstar_2d)];

fn main() {
    println!("{POINTS} points, one {RADIUS_M} m query each; the median of {ROUNDS} rounds, in ms");
    for layout in Layout::ALL {
        compare(layout);
    }
}

fn compare(layout: Layout) {
    let mut crowd = Crowd::new(layout, POINTS, 1);
    let mut grid = Grid::default();
    let mut ours = Vec::new();
    let mut theirs = PEERS.map(|_| Vec::new());
    // Taking turns spreads any noise from the machine over all the contenders.
    for _ in 0..ROUNDS {
        crowd.step();
        let round = hotwit_round(&mut grid, &crowd.positions);
        ours.push(round);
        for ((name, peer), rounds) in PEERS.iter().zip(&mut theirs) {
            let peer_round = peer(&crowd.positions);
            assert_eq!(peer_round.found, round.found, "{name} and hotwit found different neighbours");
            rounds.push(peer_round);
        }
    }

    println!("\n{:<10} {:>8} {:>8} {:>8} {:>11}", layout.name(), "rebuild", "queries", "total", "neighbours");
    let ours_ms = report("hotwit", ours);
    let peers_ms = PEERS.iter().zip(theirs).map(|((name, _), rounds)| report(name, rounds));
    let speedup = peers_ms.fold(f64::INFINITY, f64::min) / ours_ms;
    let verdict = if speedup >= TARGET_SPEEDUP { "met" } else { "missed" };
    println!("{speedup:.1} times as fast as the fastest peer; target of {TARGET_SPEEDUP} {verdict}");
}

/// Prints the median round and returns its total.
fn report(name: &str, mut rounds: Vec<Round>) -> f64 {
    let neighbours = rounds[0].found.neighbours;
    rounds.sort_by_key(Round::total);
    let median = rounds[rounds.len() / 2];
    let [rebuild, queries, total] =
        [median.rebuild, median.queries, median.total()].map(|t| t.as_secs_f64() * 1e3);
    println!("{name:<10} {rebuild:>8.2} {queries:>8.2} {total:>8.2} {neighbours:>11}");
    total
}

fn ground([x, _, z]: [f32; 3]) -> [f32; 2] {
    [x, z]
}

fn is_near(a: [f32; 3], b: [f32; 3]) -> bool {
    let [x, y, z] = [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
    x * x + y * y + z * z <= RADIUS_SQUARED
}

fn kiddo_3d(positions: &[[f32; 3]]) -> Round {
    let build = || ImmutableKdTree::<f32, 3>::new_from_slice(positions).expect("finite points");
    Round::time(positions, build, |tree, center, found| {
        let query = tree.query(&center).within::<SquaredEuclidean<f32>>(RADIUS_SQUARED).unsorted();
        query.visit(|hit| found.add(hit.item));
    })
}

fn kiddo_2d(positions: &[[f32; 3]]) -> Round {
    let build = || {
        let flat: Vec<_> = positions.iter().copied().map(ground).collect();
        ImmutableKdTree::<f32, 2>::new_from_slice(&flat).expect("finite points")
    };
    Round::time(positions, build, |tree, center, found| {
        let flat = ground(center);
        tree.query(&flat).within::<SquaredEuclidean<f32>>(RADIUS_SQUARED).unsorted().visit(|hit| {
            if is_near(positions[hit.item as usize], center) {
                found.add(hit.item);
            }
        });
    })
}

fn rstar_3d(positions: &[[f32; 3]]) -> Round {
    let build =
        || RTree::bulk_load(positions.iter().zip(0..).map(|(&at, key)| GeomWithData::new(at, key)).collect());
    Round::time(positions, build, |tree, center, found| {
        tree.locate_within_distance(center, RADIUS_SQUARED).for_each(|point| found.add(point.data));
    })
}

/// A box query with internal iteration, which spares rstar its stack and its distance test on every node.
fn rstar_2d(positions: &[[f32; 3]]) -> Round {
    let entry = |(&at, key): (&[f32; 3], u32)| GeomWithData::new(ground(at), (at[1], key));
    let build = || RTree::bulk_load(positions.iter().zip(0..).map(entry).collect());
    Round::time(positions, build, |tree, center, found: &mut Found| {
        let corner = |sign: f32| ground(center).map(|middle| middle + sign * (RADIUS_M + 0.01));
        let _ = tree.locate_in_envelope_int(rstar::AABB::from_corners(corner(-1.0), corner(1.0)), |point| {
            let (&[x, z], (y, key)) = (point.geom(), point.data);
            if is_near([x, y, z], center) {
                found.add(key);
            }
            ControlFlow::<()>::Continue(())
        });
    })
}
