//! The Rust half of each planner kind. The rest of a kind is in `scripts/planners/`.

pub mod aggro;
mod graph;
pub mod rules;

use crate::methods::half::HalfKind;

pub const HALVES: &[HalfKind] = &[("vocabulary", rules::half), ("grammar", graph::half)];
