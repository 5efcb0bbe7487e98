//! The entity nodes that have joined a host, and what it has been told of each.

use std::collections::BTreeMap;

use godot::prelude::*;
use hotwit::Value;

use crate::entity::HotwitEntity;

/// Smaller ids are for the game to choose.
const FIRST_AUTOMATIC_ID: u64 = 1_000_000;

/// What is sent only when it changes, since it wakes the agent.
#[derive(Clone, Default)]
pub struct Told {
    /// After a restore there is none, and whichever node has the id takes the entity over.
    pub node: Option<InstanceId>,
    pub kind: Value,
    pub casting: Value,
}

#[derive(Default)]
pub struct Roster {
    /// An id is its first node's. Any others wait for that one to leave.
    pub(super) nodes: BTreeMap<u64, Vec<Gd<HotwitEntity>>>,
    /// The entities that the host has from nodes.
    pub(super) told: BTreeMap<u64, Told>,
    /// What was wrong on the last tick, which need not be said again.
    pub(super) complaints: std::collections::BTreeSet<super::Complaint>,
    pub(super) automatic_ids: u64,
}

impl Roster {
    pub fn enter(&mut self, id: Option<u64>, entity: &Gd<HotwitEntity>) -> u64 {
        let id = id.unwrap_or_else(|| {
            self.automatic_ids += 1;
            FIRST_AUTOMATIC_ID + self.automatic_ids - 1
        });
        self.nodes.entry(id).or_default().push(entity.clone());
        id
    }

    pub fn leave(&mut self, id: u64, entity: &Gd<HotwitEntity>) {
        let Some(nodes) = self.nodes.get_mut(&id) else { return };
        nodes.retain(|node| node.instance_id_unchecked() != entity.instance_id_unchecked());
        if nodes.is_empty() {
            self.nodes.remove(&id);
        }
    }

    pub fn entity(&self, id: u64) -> Option<Gd<HotwitEntity>> {
        self.nodes.get(&id)?.first().and_then(crate::living)
    }

    /// The entities whose nodes have left, or have given way to others.
    pub(super) fn departed(&self) -> Vec<u64> {
        let stays = |id, told: &Told| {
            self.entity(id).is_some_and(|entity| told.node.is_none_or(|node| node == entity.instance_id()))
        };
        self.told.iter().filter(|(id, told)| !stays(**id, told)).map(|(id, _)| *id).collect()
    }
}
