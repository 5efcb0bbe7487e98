//! Points stored four to a cache line, so that a query tests four at once.

use glam::{Vec3, Vec4};

/// How many consecutive points a query tests without a branch.
pub(super) const WINDOW: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub position: Vec3,
    pub key: u32,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Quad {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
    keys: [u32; 4],
}

impl Quad {
    pub const ZERO: Self = Self { x: Vec4::ZERO, y: Vec4::ZERO, z: Vec4::ZERO, keys: [0; 4] };

    #[inline]
    pub fn get(&self, lane: usize) -> Point {
        let position = Vec3::new(self.x.as_ref()[lane], self.y.as_ref()[lane], self.z.as_ref()[lane]);
        Point { position, key: self.keys[lane] }
    }
}

pub(super) type Window = [Quad; WINDOW / 4];

#[derive(Clone, Debug, Default)]
pub(super) struct Points {
    quads: Vec<Quad>,
}

impl Points {
    /// Makes room for `len` points, and for a window that starts at the last of them.
    pub fn resize(&mut self, len: usize) {
        self.quads.resize((len + WINDOW) / 4, Quad::ZERO);
    }

    #[inline]
    pub fn get(&self, slot: usize) -> Point {
        self.quads[slot / 4].get(slot % 4)
    }

    #[inline]
    pub fn set(&mut self, slot: usize, point: Point) {
        let (quad, lane) = (&mut self.quads[slot / 4], slot % 4);
        quad.x.as_mut()[lane] = point.position.x;
        quad.y.as_mut()[lane] = point.position.y;
        quad.z.as_mut()[lane] = point.position.z;
        quad.keys[lane] = point.key;
    }

    /// The window from `slot`, a multiple of four. Lanes past the last point hold stale data.
    #[inline]
    pub fn window(&self, slot: usize) -> &Window {
        self.quads[slot / 4..].first_chunk().expect("`resize` leaves room for a window at every point")
    }
}
