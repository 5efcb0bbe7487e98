//! What a game tells the host of its ground and its teams: zones, firing positions and squads.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Fields;

/// A named piece of ground. An order sends a squad to its firing positions, and it may act on whoever is inside it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Zone {
    /// What orders call it.
    pub name: String,
    /// Two opposite corners of its box, which is of any height if they are level. Without them nobody is inside it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bounds: Option<[[f32; 3]; 2]>,
    /// Its firing positions, by area.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub areas: BTreeMap<String, Vec<[f32; 3]>>,
    /// A node that it makes those inside it run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subgraph: Option<String>,
    /// A style that it makes them wear.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub style: Option<String>,
    /// Parameters that it gives them, in place of their own.
    #[serde(default, skip_serializing_if = "Fields::is_empty")]
    pub params: Fields,
    /// It acts only on agents whose `resistance` is below this. Left out, it is 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strength: Option<f64>,
}

impl Zone {
    /// A zone with only a name so far.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub(crate) fn contains(&self, pos: [f32; 3]) -> bool {
        self.bounds.is_some_and(|[a, b]| {
            let is_within = |it: usize| (a[it].min(b[it])..=a[it].max(b[it])).contains(&pos[it]);
            is_within(0) && is_within(2) && (a[1] == b[1] || is_within(1))
        })
    }
}

/// A new squad, or the parts of one that have changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Squad {
    /// Its name.
    pub name: String,
    /// All its members. They leave any other squad, and with none it is disbanded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub members: Option<Vec<u64>>,
    /// The order that it is to take now. Its members move on to later ones by themselves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<String>,
}

impl Squad {
    /// An update that changes nothing yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Sets its members.
    #[must_use]
    pub fn members(self, ids: impl IntoIterator<Item = u64>) -> Self {
        Self { members: Some(ids.into_iter().collect()), ..self }
    }

    /// Gives it an order.
    #[must_use]
    pub fn order(self, order: impl Into<String>) -> Self {
        Self { order: Some(order.into()), ..self }
    }
}
