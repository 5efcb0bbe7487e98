//! What agents share: squads and their orders, zones, values and claims.
//!
//! During a tick it is only read. What agents ask to change is applied afterwards, in their order.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{Squad, Value, Zone};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Team {
    pub members: Vec<u64>,
    pub order: Option<String>,
    pub ordered_at_s: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Board {
    pub squads: BTreeMap<String, Team>,
    /// The orders that the game has defined, beside those of the Methods.
    pub orders: BTreeMap<String, Value>,
    /// Each with a digest, by which scripts know whether they have it already.
    pub zones: Arc<Vec<(Zone, u64)>>,
    pub values: BTreeMap<String, Value>,
    /// Who holds each, and since when.
    pub claims: BTreeMap<String, (u64, f64)>,
    #[serde(skip)]
    squad_of: FxHashMap<u64, String>,
}

impl Board {
    /// After it has been read from a snapshot.
    pub fn indexed(mut self) -> Self {
        let members = self
            .squads
            .iter()
            .flat_map(|(name, team)| team.members.iter().map(move |&id| (id, name.clone())));
        self.squad_of = members.collect();
        self
    }

    pub fn squad_of(&self, id: u64) -> Option<(&String, &Team)> {
        self.squads.get_key_value(self.squad_of.get(&id)?)
    }

    pub fn set_zones(&mut self, zones: &[Zone]) {
        let digest =
            |zone: &Zone| xxhash_rust::xxh3::xxh3_64(&serde_json::to_vec(zone).unwrap_or_default()) >> 12;
        self.zones = Arc::new(zones.iter().map(|zone| (zone.clone(), digest(zone))).collect());
    }

    pub fn set_squad(&mut self, Squad { name, members, order }: &Squad, now_s: f64) {
        if let Some(members) = members {
            for id in
                self.squads.get_mut(name).map(|team| std::mem::take(&mut team.members)).unwrap_or_default()
            {
                self.squad_of.remove(&id);
            }
            for &id in members {
                let left =
                    self.squad_of.insert(id, name.clone()).and_then(|other| self.squads.get_mut(&other));
                left.into_iter().for_each(|team| team.members.retain(|&member| member != id));
                self.squads.entry(name.clone()).or_default().members.push(id);
            }
        }
        if members.as_ref().is_some_and(Vec::is_empty) {
            self.squads.remove(name);
            self.values.retain(|key, _| !key.starts_with(&format!("squad {name}/")));
        } else if let Some(order) = order {
            self.give_order(name, order, now_s);
        }
    }

    /// Gives whether that is news. A game that sends the same order on every frame does not restart its clock.
    pub fn give_order(&mut self, squad: &str, order: &str, now_s: f64) -> bool {
        let team = self.squads.entry(squad.into()).or_default();
        let is_news = team.order.as_deref() != Some(order);
        if is_news {
            (team.order, team.ordered_at_s) = (Some(order.into()), now_s);
        }
        is_news
    }

    /// Lets go of the `old` claims that are not among the `new`, and takes those of the new that are free.
    pub fn renew_claims(&mut self, id: u64, old: &[String], new: &[String], now_s: f64) {
        for key in old.iter().filter(|key| !new.contains(key)) {
            if self.claims.get(key).is_some_and(|(holder, _)| *holder == id) {
                self.claims.remove(key);
            }
        }
        for key in new {
            if !self.claims.contains_key(key) {
                self.claims.insert(key.clone(), (id, now_s));
            }
        }
    }
}
