//! Those who wait for one claim, in the order in which they came.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<u64>", into = "Vec<u64>")]
pub struct Line {
    by_ticket: BTreeMap<u64, u64>,
    tickets: BTreeMap<u64, u64>,
}

impl Line {
    /// One who is in it already keeps its place.
    pub fn join(&mut self, id: u64) {
        let ticket = self.by_ticket.last_key_value().map_or(0, |(last, _)| last + 1);
        self.by_ticket.insert(*self.tickets.entry(id).or_insert(ticket), id);
    }

    pub fn leave(&mut self, id: u64) {
        if let Some(ticket) = self.tickets.remove(&id) {
            self.by_ticket.remove(&ticket);
        }
    }

    /// Takes the first out of it.
    pub fn serve(&mut self) -> Option<u64> {
        let (_, id) = self.by_ticket.pop_first()?;
        self.tickets.remove(&id);
        Some(id)
    }

    pub fn is_empty(&self) -> bool {
        self.tickets.is_empty()
    }
}

impl From<Vec<u64>> for Line {
    fn from(ids: Vec<u64>) -> Self {
        let mut line = Self::default();
        for id in ids {
            line.join(id);
        }
        line
    }
}

impl From<Line> for Vec<u64> {
    fn from(line: Line) -> Self {
        line.by_ticket.into_values().collect()
    }
}
