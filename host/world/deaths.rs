//! Who has died lately. A body may be removed before anyone has had a think in which to see it dead.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{Body, Symbol};
use crate::limits;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Death {
    pub at_s: f64,
    pub kind: Symbol,
    /// It is a death to the minds that go by this property, or by none.
    pub life: Option<Symbol>,
    pub body: Body,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Deaths {
    recent: VecDeque<Death>,
    /// How many came before those.
    earlier: u64,
}

impl std::ops::Index<usize> for Deaths {
    type Output = Death;

    fn index(&self, index: usize) -> &Death {
        &self.recent[index]
    }
}

impl Deaths {
    pub fn add(&mut self, death: Death) {
        let is_old = |oldest: &Death| death.at_s - oldest.at_s > limits::DEATHS_KEPT_S;
        while self.recent.len() >= limits::DEATHS || self.recent.front().is_some_and(is_old) {
            self.recent.pop_front();
            self.earlier = self.earlier.saturating_add(1);
        }
        self.recent.push_back(death);
    }

    /// How many there have ever been.
    pub fn total(&self) -> u64 {
        self.earlier.saturating_add(self.recent.len() as u64)
    }

    /// Those after the first `known`, each with its index.
    pub fn after(&self, known: u64) -> impl Iterator<Item = (usize, &Death)> {
        self.recent.iter().enumerate().skip(known.saturating_sub(self.earlier) as usize)
    }
}
