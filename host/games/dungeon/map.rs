//! The ground of one wing: a square, either open or cut by two crossing walls into four rooms.
//!
//! Positions are measured from its middle, so a wing plays alike wherever it lies in a large dungeon.

use glam::Vec2;

use super::DT_S;
use crate::spatial::Wall;

const ROOM_M: f32 = 20.0;
/// From the middle of the wing, along a wall, to the middle of its doorway.
const DOOR_AT_M: f32 = ROOM_M / 2.0;
const HALF_DOOR_M: f32 = 2.0;
/// How far a walker keeps from a door post, and from the outer wall.
const CLEARANCE_M: f32 = 0.4;
/// Far enough that no stock enemy senses another wing.
const WINGS_APART_M: f32 = 64.0;

/// The middle of each room. Each has a doorway to the next, and the last to the first.
pub const ROOMS: [Vec2; 4] = [
    Vec2::new(-DOOR_AT_M, -DOOR_AT_M),
    Vec2::new(DOOR_AT_M, -DOOR_AT_M),
    Vec2::new(DOOR_AT_M, DOOR_AT_M),
    Vec2::new(-DOOR_AT_M, DOOR_AT_M),
];

#[derive(Clone, Copy)]
pub struct Map {
    middle: Vec2,
    walled: bool,
}

impl Map {
    /// The wings lie in a square.
    pub fn new(nth: usize, wings: usize, walled: bool) -> Self {
        let across = (wings - 1).isqrt() + 1;
        Self { middle: Vec2::new((nth % across) as f32, (nth / across) as f32) * WINGS_APART_M, walled }
    }

    pub fn in_world(self, pos: Vec2) -> [f32; 3] {
        [self.middle.x + pos.x, 0.0, self.middle.y + pos.y]
    }

    /// The place in this wing that is nearest to a point of the world.
    pub fn nearest_to(self, [x, _, z]: [f32; 3]) -> Vec2 {
        inside(Vec2::new(x, z) - self.middle)
    }

    pub fn walls(self) -> impl Iterator<Item = Wall> {
        let (near_post, far_post) = (DOOR_AT_M - HALF_DOOR_M, DOOR_AT_M + HALF_DOOR_M);
        let spans = [
            (-ROOM_M, -ROOM_M, ROOM_M),
            (ROOM_M, -ROOM_M, ROOM_M),
            (0.0, -ROOM_M, -far_post),
            (0.0, -near_post, near_post),
            (0.0, far_post, ROOM_M),
        ];
        let wall = move |from: (f32, f32), to: (f32, f32)| {
            Wall::new(self.in_world(from.into()), self.in_world(to.into()))
        };
        (spans.into_iter().filter(move |_| self.walled))
            .flat_map(move |(at, from, to)| [wall((at, from), (at, to)), wall((from, at), (to, at))])
    }

    /// Whether a figure fits along the straight line.
    pub fn clear(self, from: Vec2, to: Vec2) -> bool {
        let passes = |axis: usize| {
            let crossing = || from.lerp(to, from[axis] / (from[axis] - to[axis]))[1 - axis];
            !parted(from, to, axis) || (crossing().abs() - DOOR_AT_M).abs() <= HALF_DOOR_M - CLEARANCE_M
        };
        !self.walled || (passes(0) && passes(1))
    }

    /// Where one frame's walk ends, by way of the doorways.
    pub fn stride(self, from: Vec2, to: Vec2, speed_m_per_s: f32) -> Vec2 {
        from.move_towards(self.waypoint(from, inside(to)), speed_m_per_s * DT_S)
    }

    fn waypoint(self, from: Vec2, to: Vec2) -> Vec2 {
        if self.clear(from, to) {
            return to;
        }
        let side = Vec2::from(from.to_array().map(|it| if it < 0.0 { -1.0 } else { 1.0 }));
        let by_door = |axis: usize, out_m: f32| {
            let mut point = side * DOOR_AT_M;
            point[axis] = side[axis] * out_m;
            point
        };
        let way_m = |axis: usize| {
            let door = by_door(axis, 0.0);
            if parted(from, to, axis) { from.distance(door) + door.distance(to) } else { f32::INFINITY }
        };
        let axis = usize::from(way_m(1) < way_m(0));
        let beyond = by_door(axis, -CLEARANCE_M);
        // From close along the wall, the line to the far side of a doorway would cut its post.
        if self.clear(from, beyond) { beyond } else { by_door(axis, CLEARANCE_M) }
    }
}

fn inside(pos: Vec2) -> Vec2 {
    pos.clamp(Vec2::splat(CLEARANCE_M - ROOM_M), Vec2::splat(ROOM_M - CLEARANCE_M))
}

/// Whether the inner wall across this axis stands between two points.
fn parted(a: Vec2, b: Vec2, axis: usize) -> bool {
    (a[axis] < 0.0) != (b[axis] < 0.0)
}
