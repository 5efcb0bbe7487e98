//! Who has made an agent angry, and how much.

use serde::{Deserialize, Serialize};

use crate::limits;

const NEWCOMERS: usize = 256;

/// Threat by entity id, in the order in which each first earned some. It holds at most 4,096; a newcomer to a full
/// list takes the place of the least, apart from the latest 256, who are given time to earn more.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Threats(Vec<(u64, f64)>);

impl Threats {
    /// Adds threat or, if negative, takes some away. An entity with none left is dropped. NaN does nothing.
    pub fn add(&mut self, id: u64, amount: f64) {
        if amount.is_nan() {
            return;
        }
        match self.0.iter().position(|(held, _)| *held == id) {
            Some(place) if self.0[place].1 + amount > 0.0 => {
                self.0[place].1 = (self.0[place].1 + amount).min(f64::MAX)
            }
            Some(place) => drop(self.0.remove(place)),
            None if amount > 0.0 => {
                if self.0.len() >= limits::THREATS {
                    let settled = 0..self.0.len() - NEWCOMERS;
                    let least = settled.rev().min_by(|&a, &b| self.0[a].1.total_cmp(&self.0[b].1));
                    self.0.remove(least.unwrap_or(0));
                }
                self.0.push((id, amount.min(f64::MAX)));
            }
            None => {}
        }
    }

    /// Keeps this share, from 0 to 1, of every threat. One that falls below a millionth is dropped.
    pub fn decay(&mut self, share_kept: f64) {
        self.0.retain_mut(|(_, threat)| {
            *threat *= share_kept.clamp(0.0, 1.0);
            *threat >= 1e-6
        });
    }

    /// Drops one entity.
    pub fn remove(&mut self, id: u64) {
        self.0.retain(|&(held, _)| held != id);
    }

    /// Drops those that do not pass `keep`.
    pub fn retain(&mut self, mut keep: impl FnMut(u64) -> bool) {
        self.0.retain(|&(id, _)| keep(id));
    }

    /// Drops them all.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// One entity's threat, or 0.
    pub fn of(&self, id: u64) -> f64 {
        self.iter().find(|&(held, _)| held == id).map_or(0.0, |(_, threat)| threat)
    }

    /// The greatest threat among those that pass `keep`. The earlier one wins a tie.
    pub fn top(&self, mut keep: impl FnMut(u64) -> bool) -> Option<(u64, f64)> {
        self.iter().filter(|&(id, _)| keep(id)).reduce(|top, next| if next.1 > top.1 { next } else { top })
    }

    /// Each id with its threat.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u64, f64)> {
        self.0.iter().copied()
    }

    /// Whether nobody has any.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
