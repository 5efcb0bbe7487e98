//! What agents share: squads and their orders, zones, routes, values and claims.
//!
//! During a tick it is only read. What agents ask to change is applied afterwards, in their order.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::claims::Spots;
use super::line::Line;
use crate::{Squad, Value, Zone};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Team {
    pub members: Vec<u64>,
    /// How many more it had, who have been removed.
    #[serde(default)]
    pub lost: u32,
    pub order: Option<String>,
    pub ordered_at_s: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Route {
    pub points: Vec<[f32; 3]>,
    /// By which scripts know whether they have it already.
    pub digest: u64,
}

/// How the keys of marks begin. Their values are the times at which they run out.
const MARK: &str = "<mark> ";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Board {
    pub squads: BTreeMap<String, Team>,
    /// The orders that the game has defined, beside those of the Methods.
    pub orders: BTreeMap<String, Value>,
    /// Each with a digest, by which scripts know whether they have it already.
    pub zones: Arc<Vec<(Zone, u64)>>,
    pub values: BTreeMap<String, Value>,
    /// The values that are entities.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    entities: BTreeMap<String, u64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub routes: Arc<BTreeMap<String, Arc<Route>>>,
    /// Who holds each place, and since when.
    pub claims: BTreeMap<String, (u64, f64)>,
    /// Who is waiting for each claim.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) lines: BTreeMap<String, Line>,
    #[serde(skip)]
    pub(super) spots: OnceLock<Arc<Spots>>,
    #[serde(skip)]
    squad_of: FxHashMap<u64, String>,
    /// The squads that members have left during this frame.
    #[serde(skip)]
    thinned: BTreeSet<String>,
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
        let new = Arc::new(zones.iter().map(|zone| (zone.clone(), digest(zone))).collect());
        let names: BTreeSet<_> = zones.iter().map(|zone| &zone.name).collect();
        for (old, _) in
            std::mem::replace(&mut self.zones, new).iter().filter(|(old, _)| !names.contains(&old.name))
        {
            self.forget_values(format!("zone {}/", old.name));
        }
    }

    /// No points take it away.
    pub fn set_route(&mut self, name: &str, points: &[[f32; 3]]) {
        if self.routes.get(name).map_or(&[][..], |route| &route.points) == points {
            return;
        }
        let bytes: Vec<u8> = points.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
        let route = Route { points: points.into(), digest: xxhash_rust::xxh3::xxh3_64(&bytes) >> 12 };
        match points {
            [] => Arc::make_mut(&mut self.routes).remove(name),
            _ => Arc::make_mut(&mut self.routes).insert(name.into(), route.into()),
        };
    }

    /// Each mark's key without its beginning, and when it runs out.
    pub fn marks(&self) -> impl Iterator<Item = (&str, f64)> {
        self.values_of(MARK.into())
            .filter_map(|(key, until_s)| Some((&key[MARK.len()..], until_s.as_number()?)))
    }

    pub fn drop_old_marks(&mut self, now_s: f64) {
        let old = self.marks().filter(|&(_, until_s)| until_s < now_s);
        for key in old.map(|(key, _)| format!("{MARK}{key}")).collect::<Vec<_>>() {
            self.set_value(key, Value::Nil, None);
        }
    }

    /// Nil takes it away. `entity` is what the value is the id of or is about, if anything.
    pub fn set_value(&mut self, key: String, value: Value, entity: Option<u64>) {
        match entity {
            Some(id) => self.entities.insert(key.clone(), id),
            None => self.entities.remove(&key),
        };
        match value {
            Value::Nil => self.values.remove(&key),
            value => self.values.insert(key, value),
        };
    }

    /// Those whose keys start with a scope.
    pub fn values_of(&self, scope: String) -> impl Iterator<Item = (&String, &Value)> {
        self.values.range(scope.clone()..).take_while(move |(key, _)| key.starts_with(&scope))
    }

    fn forget_values(&mut self, scope: String) {
        for key in self.values_of(scope).map(|(key, _)| key.clone()).collect::<Vec<_>>() {
            self.set_value(key, Value::Nil, None);
        }
    }

    pub(super) fn referents(&self) -> impl Iterator<Item = u64> {
        self.entities.values().copied()
    }

    pub(super) fn forget_references(&mut self, is_one: impl Fn(u64) -> bool) {
        for (key, _) in self.entities.extract_if(.., |_, id| is_one(*id)) {
            self.values.remove(&key);
        }
    }

    /// Takes removed entities out of their squads, where they still count as losses.
    pub fn lose_members(&mut self, ids: impl IntoIterator<Item = u64>) {
        let squads: BTreeSet<_> = ids.into_iter().filter_map(|id| self.squad_of.remove(&id)).collect();
        for name in squads {
            let Some(team) = self.squads.get_mut(&name) else { continue };
            let left = team.members.extract_if(.., |id| !self.squad_of.contains_key(id)).count();
            team.lost = team.lost.saturating_add(left as u32);
            self.thinned.insert(name);
        }
    }

    /// To be called once the whole frame is in, since that may have given a squad other members.
    pub fn disband_the_emptied(&mut self) {
        while let Some(name) = self.thinned.pop_first() {
            if self.squads.get(&name).is_some_and(|team| team.members.is_empty()) {
                self.squads.remove(&name);
                self.forget_values(format!("squad {name}/"));
            }
        }
    }

    pub fn set_squad(&mut self, Squad { name, members, order }: &Squad, now_s: f64) {
        if let Some(members) = members {
            let team = self.squads.entry(name.clone()).or_default();
            team.lost = 0;
            for id in std::mem::take(&mut team.members) {
                self.squad_of.remove(&id);
            }
            let (mut joined, mut others) = (Vec::new(), BTreeSet::new());
            for &id in members {
                let other = self.squad_of.insert(id, name.clone());
                if other.as_ref() != Some(name) {
                    joined.push(id);
                    others.extend(other);
                }
            }
            for other in others {
                let team = self.squads.entry(other.clone()).or_default();
                team.members.retain(|id| self.squad_of.get(id) == Some(&other));
                self.thinned.insert(other);
            }
            self.squads.entry(name.clone()).or_default().members = joined;
        }
        if members.as_ref().is_some_and(Vec::is_empty) {
            self.squads.remove(name);
            self.forget_values(format!("squad {name}/"));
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
}
