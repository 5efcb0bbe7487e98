//! The agents, in turn order, and when each is next due.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::profiles::ProfileId;
use crate::agent::{Agent, Layout, Nanos, nanos};
use crate::methods::Resolved;
use crate::world::Place;
use crate::{Error, Result, Stage, Value};

/// An agent, and what the host keeps beside it.
pub struct Seat {
    pub agent: Agent,
    pub profile: ProfileId,
    /// How the agent's cells are laid out. After a reload it lags behind the profile until the next turn.
    pub layout: Arc<Layout>,
    pub place: Place,
    /// The working of its last think, if it was traced.
    pub working: Vec<(Stage, Value)>,
}

impl Seat {
    pub fn catch_up(&mut self, resolved: &Resolved) {
        let layout = &resolved.shape.layout;
        if !Arc::ptr_eq(&self.layout, layout) {
            if self.layout != *layout {
                layout.adopt(&self.layout, &mut self.agent);
            }
            self.layout = layout.clone();
        }
    }

    pub fn think_interval(&self, resolved: &Resolved) -> Nanos {
        resolved.shape.think_interval.map_or(0, |index| nanos(self.agent.number(resolved, index)))
    }

    /// Books the next think. A late one does not shift those after it, so a crowd stays spread out.
    pub fn schedule(&mut self, resolved: &Resolved, now: Nanos) {
        let (due, interval) = (self.agent.next_think, self.think_interval(resolved));
        if due <= now {
            self.agent.next_think = match interval {
                0 => now,
                _ if now - due < interval => due + interval,
                _ => now + interval - (now - due) % interval,
            };
        }
    }

    /// Brings the next think forward if the interval has become shorter than the wait.
    pub fn hasten(&mut self, resolved: &Resolved, now: Nanos, turn_order: u64) {
        let interval = self.think_interval(resolved);
        if self.agent.next_think > now + interval {
            self.agent.next_think = now + phase(turn_order, interval);
        }
    }
}

/// How far into an interval the nth agent thinks. Steps of the golden ratio spread any run of agents evenly.
pub fn phase(nth: u64, interval: Nanos) -> Nanos {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    ((u128::from(nth.wrapping_mul(GOLDEN)) * u128::from(interval)) >> 64) as Nanos
}

#[derive(Default)]
pub struct Roster {
    pub seats: IndexMap<u64, Seat, FxBuildHasher>,
    /// When each seat next needs attention. It is a column of its own, so that passing over a sleeping crowd
    /// touches eight bytes of each.
    pub wake: Vec<Nanos>,
    /// Working space: the seats that take a turn on this tick.
    pub due: Vec<usize>,
}

impl Roster {
    pub fn add(&mut self, id: u64, seat: Seat) -> usize {
        self.wake.push(seat.agent.wake_time());
        self.seats.insert_full(id, seat).0
    }

    pub fn remove(&mut self, index: usize) -> Option<Seat> {
        self.wake.swap_remove(index);
        self.seats.swap_remove_index(index).map(|(_, seat)| seat)
    }

    pub fn find(&self, id: u64) -> Result<usize> {
        self.seats.get_index_of(&id).ok_or_else(|| Error::refused(format!("there is no agent {id}")))
    }

    /// To be called after any change to an agent from outside its turn.
    pub fn rouse(&mut self, index: usize) {
        self.seats[index].agent.doze.until = 0;
        self.wake[index] = self.seats[index].agent.wake_time();
    }
}
