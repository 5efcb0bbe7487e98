//! One answer to a query, and the order answers come in.

/// A point that a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The key the point was given in [`Grid::rebuild`](super::Grid::rebuild).
    pub key: u32,
    /// The straight-line distance from the shape's origin, height included.
    pub distance_m: f32,
}

impl Hit {
    /// Sorts nearest first, then by key. Distances are never negative, so their bits order as they do.
    #[inline]
    pub(super) fn rank(&self) -> u64 {
        u64::from(self.distance_m.to_bits()) << 32 | u64::from(self.key)
    }
}
