//! Every spatial query against a brute force, over seeded worlds.

#![allow(clippy::disallowed_methods, reason = "the system's maths is an independent check")]

use hotwit::spatial::{Batch, Grid, Hit, Shape, Wall, Walls};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg as Rng;

type Position = [f32; 3];
type World = Vec<(u32, Position)>;

const ORIGIN: Position = [0.0; 3];
const EAST: Position = [1.0, 0.0, 0.0];
const ENDLESS: f32 = f32::INFINITY;

fn around(rng: &mut Rng, center: Position, spread_m: Position) -> Position {
    [0, 1, 2].map(|axis| center[axis] + rng.random_range(-1.0..=1.0) * spread_m[axis])
}

/// Layouts that each stress the index differently. Keys run against the order of insertion.
fn worlds(rng: &mut Rng) -> Vec<World> {
    let layouts: [fn(&mut Rng, u32) -> Position; 11] = [
        |rng, _| around(rng, [-300.0, 0.0, -50.0], [100.0, 3.0, 100.0]),
        |rng, _| around(rng, ORIGIN, [20.0; 3]),
        |rng, _| around(rng, ORIGIN, [12.0, 1.0, 12.0]).map(f32::round),
        |_, _| [5.0, 1.0, -5.0],
        |rng, index| if index % 3 == 0 { around(rng, ORIGIN, [50.0; 3]) } else { [5.0, 1.0, -5.0] },
        |rng, _| around(rng, ORIGIN, [500.0, 0.0, 0.0]),
        |rng, _| around(rng, ORIGIN, [0.0, 500.0, 0.0]),
        |rng, _| around(rng, ORIGIN, [0.0, 0.0, 500.0]),
        |rng, index| around(rng, [(index % 3) as f32 * 1e6, 0.0, (index % 2) as f32 * -1e6], [40.0; 3]),
        |rng, index| if index == 0 { [1e9, 0.0, -1e9] } else { around(rng, ORIGIN, [60.0, 1.0, 60.0]) },
        |rng, index| around(rng, ORIGIN, [10f32.powi(index as i32 % 16 - 6); 3]),
    ];
    let mut worlds = Vec::new();
    for layout in layouts {
        for len in [2_000, 0, 1, 40, 65, 300] {
            worlds.push((0..len).map(|index| (len - index, layout(rng, index))).collect());
        }
    }
    worlds
}

/// Runs `check` at places on, near and far from each world's points. One grid is reused, as the host does.
fn for_each_probe(seed: u64, mut check: impl FnMut(&mut Rng, &World, &Grid, Position)) {
    let mut rng = Rng::seed_from_u64(seed);
    let mut grid = Grid::default();
    for world in worlds(&mut rng) {
        grid.rebuild(world.iter().copied());
        assert_eq!((grid.len(), grid.is_empty()), (world.len(), world.is_empty()));
        for spread_m in [0.0, 0.0, 3.0, 30.0, 3_000.0].repeat(8) {
            let anchor = world.get(rng.random_range(0..world.len().max(1))).map_or(ORIGIN, |point| point.1);
            let center = around(&mut rng, anchor, [spread_m; 3]);
            check(&mut rng, &world, &grid, center);
        }
    }
}

fn any_radius(rng: &mut Rng) -> f32 {
    [0.0, 1.0, 5.0, rng.random_range(0.0..80.0), 4_000.0, 3e6, ENDLESS][rng.random_range(0..7)]
}

fn squared(a: Position, b: Position) -> f32 {
    (0..3).map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis])).sum()
}

fn brute_force(world: &World, center: Position, wanted: impl Fn(u32, Position) -> bool) -> Vec<Hit> {
    let wanted = world.iter().filter(|&&(key, at)| wanted(key, at));
    let mut hits: Vec<_> =
        wanted.map(|&(key, at)| Hit { key, distance_m: squared(at, center).sqrt() }).collect();
    hits.sort_by(|a, b| a.distance_m.total_cmp(&b.distance_m).then(a.key.cmp(&b.key)));
    hits
}

fn grid_of(points: impl IntoIterator<Item = Position>) -> Grid {
    let mut grid = Grid::default();
    grid.rebuild((0..).zip(points));
    grid
}

fn within(grid: &Grid, shape: Shape) -> Vec<Hit> {
    let mut hits = vec![Hit { key: 999, distance_m: 0.0 }];
    grid.within(&shape, |_| true, &mut hits);
    hits
}

fn nearest(grid: &Grid, center: Position, k: usize, max_m: f32) -> Vec<Hit> {
    let mut hits = vec![Hit { key: 999, distance_m: 0.0 }];
    grid.nearest(center, k, max_m, |_| true, &mut hits);
    hits
}

fn keys(hits: &[Hit]) -> Vec<u32> {
    hits.iter().map(|hit| hit.key).collect()
}

/// `depth` is how far inside the shape a point is, relative to its distance. Near zero, either answer is
/// right.
fn check_shape(world: &World, grid: &Grid, origin: Position, shape: Shape, depth: impl Fn([f64; 3]) -> f64) {
    for &(_, at) in world {
        let depth = depth([0, 1, 2].map(|axis| f64::from(at[axis]) - f64::from(origin[axis])));
        assert!(depth.abs() < 2e-3 || shape.contains(at) == (depth > 0.0), "{at:?} in {shape:?}");
    }
    assert_eq!(within(grid, shape), brute_force(world, origin, |_, at| shape.contains(at)), "{shape:?}");
}

#[test]
fn spheres_match_brute_force() {
    let mut hits = Vec::new();
    for_each_probe(1, |rng, world, grid, center| {
        let radius_m = any_radius(rng);
        grid.within(&Shape::sphere(center, radius_m), |key| key % 5 != 0, &mut hits);
        let wanted = |key, at| key % 5 != 0 && squared(at, center) <= radius_m * radius_m;
        assert_eq!(hits, brute_force(world, center, wanted), "{radius_m} m from {center:?}");
    });
}

#[test]
fn cones_match_brute_force() {
    let length = |v: [f64; 3]| v[0].hypot(v[1]).hypot(v[2]);
    for_each_probe(2, |rng, world, grid, apex| {
        let (facing, range_m) = (around(rng, ORIGIN, [9.0; 3]), any_radius(rng));
        let angle_deg = rng.random_range(0.0..360.0);
        check_shape(world, grid, apex, Shape::cone(apex, facing, range_m, angle_deg), |offset| {
            if offset == [0.0; 3] {
                return 1.0;
            }
            let facing = facing.map(f64::from);
            let dot: f64 = (0..3).map(|axis| offset[axis] * facing[axis]).sum();
            let turn = (dot / length(offset) / length(facing)).clamp(-1.0, 1.0).acos();
            (f64::from(angle_deg).to_radians() / 2.0 - turn).min(f64::from(range_m) / length(offset) - 1.0)
        });
    });
}

#[test]
fn turned_boxes_match_brute_force() {
    for_each_probe(3, |rng, world, grid, origin| {
        let facing = around(rng, ORIGIN, [9.0; 3]);
        let [x, z] =
            [(); 2].map(|()| [rng.random_range(-40.0..40.0), any_radius(rng) * rng.random_range(-1.0..1.0)]);
        let heading = f64::from(facing[2]).atan2(facing[0].into());
        check_shape(world, grid, origin, Shape::turned_box(origin, facing, x, z), |[east, _, south]| {
            let (distance, bearing) = (east.hypot(south), south.atan2(east) - heading);
            let inside =
                |value: f64, [a, b]: [f32; 2]| (value - f64::from(a.min(b))).min(f64::from(a.max(b)) - value);
            let depth_m = inside(distance * bearing.cos(), x).min(inside(distance * bearing.sin(), z));
            depth_m / (1.0 + distance + 1e-4 * f64::from(origin[0].abs() + origin[2].abs()))
        });
    });
}

#[test]
fn nearest_matches_brute_force() {
    let mut hits = Vec::new();
    for_each_probe(4, |rng, world, grid, center| {
        for max_m in [any_radius(rng), ENDLESS] {
            let k = [0, 1, 2, 8, 150, usize::MAX][rng.random_range(0..6)];
            let one_in = [1, 2, 97][rng.random_range(0..3)];
            grid.nearest(center, k, max_m, |key| key % one_in == 0, &mut hits);
            let mut expected = brute_force(world, center, |key, at| {
                key % one_in == 0 && squared(at, center) <= max_m * max_m
            });
            expected.truncate(k);
            assert_eq!(hits, expected, "{k} within {max_m} m of {center:?}");
        }
    });
}

#[test]
fn batches_match_brute_force() {
    let mut batch = Batch::default();
    for_each_probe(5, |rng, world, grid, center| {
        let centers = [center, around(rng, center, [9.0; 3]), center];
        let keep = |query: usize, key: u32| key as usize % 3 == query;
        let expected = [0, 1, 2].map(|query| {
            brute_force(world, centers[query], |key, at| {
                keep(query, key) && squared(at, centers[query]) <= 400.0
            })
        });
        grid.within_batch(centers.map(|center| Shape::sphere(center, 20.0)), keep, &mut batch);
        assert_eq!(batch.iter().collect::<Vec<_>>(), expected);
        grid.nearest_batch(centers, 4, 20.0, keep, &mut batch);
        for (query, hits) in expected.iter().enumerate() {
            assert_eq!(batch[query], hits[..hits.len().min(4)]);
        }
        assert_eq!((batch.len(), batch.get(3)), (3, None));
    });
}

#[test]
fn the_order_of_visits_does_not_depend_on_earlier_contents() {
    for_each_probe(6, |_, world, reused, center| {
        let mut fresh = Grid::default();
        fresh.rebuild(world.iter().copied());
        let [first, second] = [reused, &fresh].map(|grid| {
            let mut hits = Vec::new();
            grid.visit(&Shape::sphere(center, 30.0), |hit| hits.push(hit));
            hits
        });
        assert_eq!(first, second);
    });
}

/// Nothing is timed, but a scan of every point for each query would take many minutes.
#[test]
fn large_awkward_worlds_answer_a_query_for_every_point() {
    let lattice = (0..250_000).map(|index| [(index % 500) as f32, 0.0, (index / 500) as f32]);
    let grid = grid_of(lattice.clone().chain([[1e6, 0.0, -1e6], [-1e12, 0.0, 1e12]]));
    let pile = grid_of(vec![EAST; 250_000]);
    for (key, at) in (0..).zip(lattice) {
        assert_eq!(keys(&within(&grid, Shape::sphere(at, 0.5))), [key]);
        assert_eq!(keys(&nearest(&grid, at, 1, ENDLESS)), [key]);
        assert_eq!(keys(&nearest(&pile, at, 2, ENDLESS)), [0, 1]);
        assert_eq!(within(&pile, Shape::sphere([1.0, 9.0, 0.0], 1.0)), []);
    }
}

#[test]
fn extreme_coordinates_are_found() {
    let ends = [[f32::MAX, 0.0, f32::MAX], [f32::MIN, 0.0, f32::MIN]];
    let grid = grid_of(ends.into_iter().chain((0..300).map(|index| [index as f32 * 1e-42, 0.0, 0.0])));
    assert_eq!(within(&grid, Shape::sphere(ORIGIN, ENDLESS)).len(), 302);
    assert_eq!(within(&grid, Shape::sphere(ORIGIN, 1.0)).len(), 300);
    assert_eq!(keys(&within(&grid, Shape::sphere(ends[0], 1.0))), [0]);
    assert_eq!(keys(&nearest(&grid, ends[1], 1, ENDLESS)), [1]);
}

#[test]
fn bad_numbers_find_nothing() {
    let grid = grid_of([[f32::NAN, 0.0, 0.0], ORIGIN, [0.0, ENDLESS, 0.0]]);
    assert_eq!(grid.len(), 1);
    assert_eq!(keys(&within(&grid, Shape::sphere(ORIGIN, ENDLESS))), [1]);
    for (center, radius_m) in
        [(ORIGIN, -1.0), (ORIGIN, f32::NAN), ([f32::NAN; 3], 1.0), ([ENDLESS; 3], ENDLESS)]
    {
        assert_eq!(within(&grid, Shape::sphere(center, radius_m)), []);
        assert_eq!(nearest(&grid, center, 1, radius_m), []);
    }
    assert_eq!(within(&grid, Shape::cone(ORIGIN, EAST, 1.0, f32::NAN)), []);
    assert_eq!(within(&grid, Shape::turned_box(ORIGIN, EAST, [0.0, f32::NAN], [0.0; 2])), []);
}

#[test]
fn a_cone_includes_its_apex_and_edges() {
    let cone = |angle_deg| Shape::cone(ORIGIN, ORIGIN, 5.0, angle_deg);
    assert!(cone(0.0).contains(ORIGIN) && cone(0.0).contains([5.0, 0.0, 0.0]));
    assert!(!cone(0.0).contains([4.0, 0.0, 0.1]));
    assert!(cone(90.0).contains([3.0, 0.0, 3.0]) && !cone(90.0).contains([3.0, 3.1, 0.0]));
    assert!(cone(180.0).contains([0.0, 0.0, -5.0]));
    assert!(cone(360.0).contains([-5.0, 0.0, 0.0]) && !cone(359.0).contains([-5.0, 0.0, 0.0]));
}

#[test]
fn a_box_includes_its_edges_at_every_quarter_turn() {
    let origin = [100.1, 0.0, -7.3];
    for (turn, [x, z]) in [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]].into_iter().enumerate() {
        let place = |[along, across]: [f32; 2]| {
            [origin[0] + (along * x - across * z), 500.0, origin[2] + (along * z + across * x)]
        };
        let corners = [[0.0, -1.0], [0.0, 2.3], [40.7, -1.0], [40.7, 2.3]];
        let outside = [[-0.01, 0.0], [40.71, 0.0], [1.0, -1.01], [1.0, 2.31]];
        let grid = grid_of(corners.into_iter().chain(outside).map(place));
        let (sine, cosine) = (turn as f32 * std::f32::consts::FRAC_PI_2).sin_cos();
        for facing in [[x * 49.0, 3.0, z * 49.0], [x * 1e-30, 0.0, z * 1e-30], [cosine, 0.0, sine]] {
            let mut found = keys(&within(&grid, Shape::turned_box(origin, facing, [40.7, 0.0], [-1.0, 2.3])));
            found.sort_unstable();
            assert_eq!(found, [0, 1, 2, 3], "facing {facing:?}");
        }
    }
    assert!(Shape::turned_box(ORIGIN, [0.0, 1.0, 0.0], [1.0, 2.0], [3.0, 4.0]).contains([1.5, 0.0, 3.5]));
}

/// Solves for the crossing by Cramer's rule. Random lines are never parallel.
fn crosses(wall: &Wall, a: Position, b: Position) -> bool {
    let [a, b, from, to] = [a, b, wall.from, wall.to].map(|end| end.map(f64::from));
    let [line, foot, gap] =
        [(b, a), (to, from), (from, a)].map(|(p, q)| [0, 1, 2].map(|axis| p[axis] - q[axis]));
    let cross = |p: [f64; 3], q: [f64; 3]| p[0] * q[2] - p[2] * q[0];
    let (on_line, on_foot) = (cross(gap, foot) / cross(line, foot), cross(gap, line) / cross(line, foot));
    let above = a[1] + on_line * line[1] - from[1] - on_foot * foot[1];
    (0.0..=1.0).contains(&on_line)
        && (0.0..=1.0).contains(&on_foot)
        && wall.height_m.is_none_or(|height_m| (0.0..=height_m.into()).contains(&above))
}

#[test]
fn lines_of_sight_match_brute_force() {
    let mut rng = Rng::seed_from_u64(7);
    let segment = |rng: &mut Rng, length_m| {
        let from = around(rng, ORIGIN, [200.0, 3.0, 200.0]);
        (from, around(rng, from, [length_m, 2.0, length_m]))
    };
    let mut clear = Vec::new();
    for count in [0, 1, 5, 100, 3_000] {
        let list: Vec<_> = (0..count)
            .map(|index| {
                let (from, to) = segment(&mut rng, if index % 50 == 0 { 200.0 } else { 6.0 });
                if index % 3 == 0 { Wall::new(from, to) } else { Wall::new(from, to).with_height(3.0) }
            })
            .collect();
        let walls = Walls::new(list.clone());
        assert_eq!((walls.as_slice(), walls.is_empty()), (&list[..], count == 0));
        let lines: Vec<_> = (0..2_000).map(|index| segment(&mut rng, [10.0, 300.0][index % 2])).collect();
        walls.clear_line_batch(lines.iter().copied(), &mut clear);
        assert_eq!(clear.len(), lines.len());
        for (&(a, b), &clear) in lines.iter().zip(&clear) {
            assert_eq!(clear, !list.iter().any(|wall| crosses(wall, a, b)), "{a:?} to {b:?}");
            assert_eq!(clear, walls.clear_line(b, a));
        }
    }
}

#[test]
fn no_line_leaks_through_the_joints_of_a_closed_room() {
    let mut rng = Rng::seed_from_u64(8);
    for _ in 0..300 {
        let middle = around(&mut rng, ORIGIN, [1_000.0, 0.0, 1_000.0]).map(f32::round);
        let corners: [Position; 12] = std::array::from_fn(|index| {
            let ((sine, cosine), radius_m) =
                ((index as f32 * 30.0).to_radians().sin_cos(), rng.random_range(5.0..9.0));
            [middle[0] + cosine * radius_m, 0.0, middle[2] + sine * radius_m]
        });
        let room =
            Walls::new((0..12).map(|index| Wall::new(corners[index], corners[(index + 1) % 12])).collect());
        for corner in corners {
            for stretch in [2.0, 3.7] {
                let outside = [0, 1, 2].map(|axis| middle[axis] + (corner[axis] - middle[axis]) * stretch);
                assert!(!room.clear_line(middle, outside));
            }
        }
    }
}

#[test]
fn touching_a_wall_blocks() {
    let walls = Walls::new(vec![Wall::new([0.0, 1.0, 0.0], [4.0, 1.0, 0.0]).with_height(2.0)]);
    for (case, a, b, clear) in [
        ("over", [2.0, 3.1, -1.0], [2.0, 3.1, 1.0], true),
        ("under", [2.0, 0.9, -1.0], [2.0, 0.9, 1.0], true),
        ("grazing the top", [2.0, 3.0, -1.0], [2.0, 3.0, 1.0], false),
        ("grazing an end", [4.0, 2.0, -1.0], [4.0, 2.0, 1.0], false),
        ("ending on it", [2.0, 2.0, -1.0], [2.0, 2.0, 0.0], false),
        ("along it", [-1.0, 2.0, 0.0], [9.0, 2.0, 0.0], false),
        ("along, above", [-1.0, 4.0, 0.0], [9.0, 4.0, 0.0], true),
        ("in line, beyond", [5.0, 2.0, 0.0], [9.0, 2.0, 0.0], true),
        ("down through it", [2.0, 9.0, 0.0], [2.0, -9.0, 0.0], false),
        ("down beside it", [2.0, 9.0, 0.1], [2.0, -9.0, 0.1], true),
        ("from nowhere", [f32::NAN; 3], [9.0; 3], false),
    ] {
        assert_eq!(walls.clear_line(a, b), clear, "{case}");
    }
}

#[test]
fn a_wall_that_is_not_finite_blocks_nothing() {
    let wall = Wall::new([0.0, 0.0, -1.0], [0.0, 0.0, 1.0]);
    assert!(wall.is_finite());
    for bad in [wall.with_height(f32::NAN), Wall::new(wall.from, [0.0, 0.0, ENDLESS])] {
        assert!(!bad.is_finite());
        assert!(Walls::new(vec![bad]).clear_line([-1.0, 0.0, 0.0], EAST));
    }
}

#[test]
fn a_wall_reads_and_writes_json() {
    let (text, wall) = (r#"{"from":[0.0,0.0,0.0],"to":[1.0,0.0,0.0]}"#, Wall::new(ORIGIN, EAST));
    let read = serde_json::from_str::<Wall>;
    assert_eq!(serde_json::to_string(&wall).unwrap(), text);
    assert_eq!(read(text).unwrap(), wall);
    assert_eq!(read(r#"{"from":[0,0,0],"to":[1,0,0],"height_m":2}"#).unwrap(), wall.with_height(2.0));
    let error = read(r#"{"from":[0,0,0],"to":[1,0,0],"height":2}"#).unwrap_err();
    assert!(error.to_string().contains("unknown field `height`"));
}
