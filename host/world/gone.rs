//! The removed entities that something may still refer to. Only a newcomer with one of their ids has to be looked into.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

const LEAST_ROOM: usize = 4096;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Gone {
    ids: BTreeSet<u64>,
    /// How many more than [`LEAST_ROOM`] it holds before it is worth weeding.
    room: usize,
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
