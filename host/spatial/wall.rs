//! One wall, as a scene describes it.

use serde::{Deserialize, Serialize};

/// A vertical wall of no thickness, standing on the ground segment `from`..`to`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wall {
    /// One end of the wall's foot.
    pub from: [f32; 3],
    /// The other end. The foot slopes if the two differ in y.
    pub to: [f32; 3],
    /// How far the wall rises above its foot, 0 or more. Without a height it is endlessly high and deep.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height_m: Option<f32>,
}

impl Wall {
    /// The least and the greatest corner of the ground that it stands on.
    pub(super) fn ground(&self) -> [glam::Vec2; 2] {
        let [from, to] = [self.from, self.to].map(|[x, _, z]| glam::Vec2::new(x, z));
        [from.min(to), from.max(to)]
    }

    /// An endlessly high and deep wall.
    pub fn new(from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Self {
        Self { from: from.into(), to: to.into(), height_m: None }
    }

    /// The same wall, reaching only from its foot to `height_m` above it.
    #[must_use]
    pub fn with_height(self, height_m: f32) -> Self {
        Self { height_m: Some(height_m), ..self }
    }

    /// Whether every number given is finite. A wall for which this is false blocks nothing.
    pub fn is_finite(&self) -> bool {
        self.from.iter().chain(&self.to).chain(&self.height_m).all(|number| number.is_finite())
    }
}
