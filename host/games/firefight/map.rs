//! The ground: its blocks, its zones, and the way from one place to another. `games/firefight.lua` paints the same blocks.

use glam::{IVec2, Vec2};
use pathfinding::prelude::astar;

use crate::spatial::Wall;
use crate::{Fields, Zone};

const SIZE: IVec2 = IVec2::new(64, 36);
/// Each as its least x and z, and then its greatest.
const BLOCKS: [[i32; 4]; 9] = [
    [17, 0, 18, 14],
    [17, 22, 18, 36],
    [12, 13, 13, 23],
    [30, 16, 31, 20],
    [35, 9, 36, 12],
    [35, 24, 36, 27],
    [49, 8, 50, 15],
    [49, 21, 50, 28],
    [56, 15, 59, 21],
];

pub fn in_world(pos: Vec2) -> [f32; 3] {
    [pos.x, 0.0, pos.y]
}

pub fn walls() -> Vec<Wall> {
    let sides = BLOCKS.iter().flat_map(|block| {
        let [x0, z0, x1, z1] = block.map(|it| it as f32);
        let corners = [[x0, 0.0, z0], [x1, 0.0, z0], [x1, 0.0, z1], [x0, 0.0, z1]];
        (0..4).map(move |side| Wall::new(corners[side], corners[(side + 1) % 4]))
    });
    sides.collect()
}

fn zone(name: &str, [x0, z0, x1, z1]: [f32; 4], areas: &[(&str, &[[f32; 2]])]) -> Zone {
    let mut zone = Zone::new(name);
    zone.bounds = Some([[x0, 0.0, z0], [x1, 0.0, z1]]);
    for (area, positions) in areas {
        zone.areas.insert((*area).into(), positions.iter().map(|&it| in_world(it.into())).collect());
    }
    zone
}

pub fn zones(has_gas: bool) -> Vec<Zone> {
    let mut gas = zone("gas", [19.0, 13.0, 25.0, 23.0], &[]);
    (gas.subgraph, gas.params) = (Some("confused".into()), Fields::default().with("pace", 1.5));
    let camp: [(_, &[_]); 2] = [
        ("tents", &[[3.5, 5.5], [7.5, 4.5], [3.5, 30.5], [7.5, 32.5], [3.5, 18.5]]),
        ("screen", &[[10.5, 11.5], [10.5, 18.5], [10.5, 24.5]]),
    ];
    let field: [(_, &[_]); 2] = [
        ("rocks", &[[34.5, 8.5], [34.5, 13.5], [34.5, 22.5], [34.5, 27.5], [29.5, 14.5], [29.5, 21.5]]),
        ("cover", &[[34.5, 10.5], [34.5, 25.5], [29.5, 18.5]]),
    ];
    let post: [(_, &[_]); 2] = [
        ("gate", &[[50.5, 15.5], [50.5, 20.5], [53.5, 18.5], [50.5, 6.5], [50.5, 29.5]]),
        ("cover", &[[50.5, 11.5], [50.5, 24.5], [60.5, 18.5]]),
    ];
    let lasting = [
        zone("camp", [1.0, 2.0, 16.0, 34.0], &camp),
        zone("field", [27.0, 6.0, 39.0, 30.0], &field),
        zone("post", [48.0, 4.0, 63.0, 32.0], &post),
    ];
    lasting.into_iter().chain(has_gas.then_some(gas)).collect()
}

fn is_open(cell: IVec2) -> bool {
    let is_in = |[x0, z0, x1, z1]: &[i32; 4]| (*x0..*x1).contains(&cell.x) && (*z0..*z1).contains(&cell.y);
    is_in(&[0, 0, SIZE.x, SIZE.y]) && !BLOCKS.iter().any(is_in)
}

/// The points to walk through, last first, to the open cell that is at or beside a place.
pub fn path(from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
    let goal = to.floor().as_ivec2().clamp(IVec2::ZERO, SIZE - 1);
    let slack = if is_open(goal) { 0 } else { 2 };
    let steps = |&cell: &IVec2| {
        let ways = (-1..=1).flat_map(|x| (-1..=1).map(move |z| IVec2::new(x, z)));
        // No corner is cut.
        let ways = ways
            .filter(move |&way| [way, way * IVec2::X, way * IVec2::Y].iter().all(|&it| is_open(cell + it)));
        ways.map(move |way| (cell + way, if way.length_squared() == 2 { 14 } else { 10 }))
    };
    let left = |cell: &IVec2| (*cell - goal).abs().max_element() - slack;
    let (cells, _) =
        astar(&from.floor().as_ivec2(), steps, |cell| 10 * left(cell).max(0), |cell| left(cell) <= 0)?;
    let first = usize::from(cells.len() > 1);
    Some(cells[first..].iter().rev().map(|cell| cell.as_vec2() + 0.5).collect())
}
