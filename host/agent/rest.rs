//! Thinking less often than a mind's interval, or not at all, until something happens to the agent.

use serde::{Deserialize, Serialize};

use super::Nanos;

/// What the last turn asked for. Any message or edit ends it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rest {
    /// It does not think before this.
    pub until: Nanos,
    /// A longer interval between thinks, or 0.
    pub every: Nanos,
}

impl Rest {
    pub fn is_over(&self) -> bool {
        *self == Self::default()
    }

    /// Books the next slow think. Each agent has its own place in the interval, so a crowd stays spread out.
    pub fn book(&mut self, id: u64, now: Nanos) {
        if self.every > 0 && self.until <= now {
            let (now, every) = (u128::from(now), u128::from(self.every));
            let until = now + every - (now + every - u128::from(phase(id, self.every))) % every;
            self.until = until.try_into().unwrap_or(Nanos::MAX);
        }
    }
}

/// How far into an interval the nth agent thinks. Steps of the golden ratio spread any run of agents evenly.
pub fn phase(nth: u64, interval: Nanos) -> Nanos {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    ((u128::from(nth.wrapping_mul(GOLDEN)) * u128::from(interval)) >> 64) as Nanos
}
