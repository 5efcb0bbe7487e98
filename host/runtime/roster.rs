//! The agents, in turn order, and when each is next due.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Clock;
use super::makeups::MakeupId;
use crate::agent::{Agent, Layout, Nanos, nanos, phase};
use crate::methods::Resolved;
use crate::world::Place;
use crate::{Problem, ProblemKind, Result, Stage, Value};

/// An agent, and what the host keeps beside it.
pub struct Seat {
    pub agent: Agent,
    pub makeup: MakeupId,
    /// How the agent's cells are laid out. After a reload it lags behind the makeup until the next turn.
    pub layout: Arc<Layout>,
    pub place: Place,
    /// The working of its last think, if it was traced.
    pub working: Vec<(Stage, Value)>,
}

impl Seat {
    pub fn catch_up(&mut self, resolved: &Resolved) {
        let layout = &resolved.mould.layout;
        if !Arc::ptr_eq(&self.layout, layout) {
            if self.layout != *layout {
                layout.adopt(&self.layout, &mut self.agent);
            }
            self.layout = layout.clone();
        }
    }

    /// Takes the working of a think. A query does not run in every think, so its last is kept for a while.
    pub fn note_working(&mut self, explained: &mut Vec<(Stage, Value)>, now: Nanos) {
        const QUERY_KEPT_S: f64 = 10.0;
        self.working.retain(|(_, old)| {
            old["at_s"].as_number().is_some_and(|at_s| nanos(at_s + QUERY_KEPT_S) > now)
                && !old["query"].is_nil()
                && !explained.iter().any(|(_, new)| new["query"] == old["query"])
        });
        self.working.append(explained);
    }

    pub fn think_interval(&self, resolved: &Resolved) -> Nanos {
        resolved.mould.think_interval.map_or(0, |index| nanos(self.agent.number(resolved, index)))
    }

    /// Books the next think. A late one does not shift those after it, so a crowd stays spread out.
    pub fn schedule(&mut self, id: u64, resolved: &Resolved, now: Nanos) {
        self.agent.rest.book(id, now);
        self.agent.think_by.take_if(|by| by.get() <= now);
        let due = self.agent.next_think;
        let interval = self.think_interval(resolved);
        if due <= now {
            self.agent.next_think = match interval {
                0 => now,
                _ if now - due < interval => due + interval,
                _ => now + interval - (now - due) % interval,
            };
        }
    }

    /// Brings the next think forward if the interval has become shorter than the wait. A crowd that was resting
    /// is spread over the interval again, or all of it would think on the next tick.
    pub fn hasten(&mut self, resolved: &Resolved, now: Nanos, turn_order: u64) {
        let interval = self.think_interval(resolved);
        if self.agent.next_think > now + interval || !self.agent.rest.is_over() {
            self.agent.next_think = now + phase(turn_order, interval);
        }
    }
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

    pub fn id_at(&self, index: usize) -> u64 {
        self.seats.keys()[index]
    }

    pub fn find(&self, id: u64) -> Result<usize> {
        let absent = || Problem::new(format!("there is no agent {id}")).of_kind(ProblemKind::NoSuchAgent);
        self.seats.get_index_of(&id).ok_or_else(|| Problem { agent: Some(id), ..absent() }.into())
    }

    /// Lists the seats that get attention on this tick, in order, and gives how many more are due.
    ///
    /// Over budget, each tick goes on round the roster from where the last left off, so nobody waits more than one lap.
    pub fn list_due(&self, clock: &mut Clock, due: &mut Vec<usize>) -> usize {
        due.clear();
        due.extend((0..).zip(&self.wake).filter(|&(_, &wake)| wake <= clock.now).map(|(index, _)| index));
        let Some(budget) = clock.budget.map(|it| it.get() as usize).filter(|&it| it < due.len()) else {
            return 0;
        };
        let deferred = due.len() - budget;
        let first = due.partition_point(|&index| index < clock.next_in_line);
        due.rotate_left(first);
        due.truncate(budget);
        clock.next_in_line = due[budget - 1] + 1;
        let wrapped = due.partition_point(|&index| index >= due[0]);
        due.rotate_left(wrapped);
        deferred
    }

    /// To be called after any change to an agent from outside its turn.
    pub fn rouse(&mut self, index: usize) {
        self.seats[index].agent.rouse();
        self.wake[index] = self.seats[index].agent.wake_time();
    }
}
