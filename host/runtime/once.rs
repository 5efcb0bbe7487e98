//! Tells of a thing once, however often it goes on happening, and again if it comes back after a long quiet.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::agent::Nanos;

const LONG_QUIET: Nanos = 600_000_000_000;

/// It tells of at most `MOST` different things in that time.
#[derive(Default)]
pub struct Once<const MOST: usize> {
    /// When each last happened, by its hash.
    last: FxHashMap<u64, Nanos>,
    weeded_at: Nanos,
}

impl<const MOST: usize> Once<MOST> {
    pub fn is_news(&mut self, thing: impl Hash, now: Nanos) -> bool {
        let is_recent = |at: Nanos| at.abs_diff(now) <= LONG_QUIET;
        let key = FxBuildHasher.hash_one(thing);
        if let Some(last) = self.last.get_mut(&key) {
            return !is_recent(std::mem::replace(last, now));
        }
        if self.last.len() >= MOST && !is_recent(self.weeded_at) {
            self.last.retain(|_, last| is_recent(*last));
            self.weeded_at = now;
        }
        self.last.len() < MOST && self.last.insert(key, now).is_none()
    }
}
