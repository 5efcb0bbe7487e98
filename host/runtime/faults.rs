//! What becomes of a script that fails: it is reported once, and its agent is [held back](super::holds).

use rustc_hash::{FxHashMap, FxHashSet};

use super::holds::Holds;
use super::once::Once;
use crate::Problem;

/// All of it is forgotten on a reload.
#[derive(Default)]
pub struct Faults {
    pub reported: Once<10_000>,
    pub warned: Once<1000>,
    pub holds: Holds,
    /// Those who were sent to the line on this tick because trying them was dear.
    pub dear: Vec<u64>,
    /// In a replay, what a clock or the heap decided on this tick, since neither can be replayed.
    pub recorded_dear: FxHashSet<u64>,
    pub recorded_stops: FxHashMap<u64, Problem>,
}
