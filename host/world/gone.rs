//! The removed entities that something may still refer to. Only a newcomer with one of their ids has to be looked into.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

const LEAST_ROOM: usize = 4096;
/// An update that was on its way when its entity was removed comes within this time, and this many more removals.
const LATE_S: f64 = 10.0;
const LATE_REMOVALS: usize = 65_536;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Gone {
    ids: BTreeSet<u64>,
    /// How many more than [`LEAST_ROOM`] it holds before it is worth weeding.
    room: usize,
}

/// The entities that have just been removed, in two generations. A late update must not bring one back for good.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct JustGone {
    newer: BTreeSet<u64>,
    older: BTreeSet<u64>,
    since_s: f64,
}

impl JustGone {
    pub fn add(&mut self, id: u64) {
        self.newer.insert(id);
    }

    pub fn has(&self, id: u64) -> bool {
        self.newer.contains(&id) || self.older.contains(&id)
    }

    pub fn age(&mut self, now_s: f64) {
        if now_s - self.since_s >= LATE_S || self.newer.len() > LATE_REMOVALS {
            self.older = std::mem::take(&mut self.newer);
            self.since_s = now_s;
        }
    }
}

impl Gone {
    pub fn add(&mut self, id: u64) {
        self.ids.insert(id);
    }

    pub fn has(&self, id: u64) -> bool {
        self.ids.contains(&id)
    }

    pub(super) fn remove(&mut self, id: u64) {
        self.ids.remove(&id);
    }

    pub fn is_overgrown(&self) -> bool {
        self.ids.len().saturating_sub(LEAST_ROOM) > self.room
    }

    pub fn keep_only(&mut self, ids: BTreeSet<u64>, entities: usize) {
        *self = Self { room: 2 * ids.len() + entities, ids };
    }
}
