//! Tells agents of those who have joined their side, or left it.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Sim;
use crate::Event;
use crate::agent::Nanos;
use crate::world::{Cell, Symbol, are_allies};

/// `scripts/observer.lua` makes of it what it will.
const EVENT: &str = "side.changed";

/// `turned` has the entities whose faction the frame has changed, each with the one that it had.
pub fn announce(sim: &mut Sim, turned: &FxHashMap<u64, Cell>, when: Nanos) {
    for index in 0..sim.roster.seats.len() {
        let (id, seat) = (sim.roster.id_at(index), &sim.roster.seats[index]);
        let now = |id| sim.world.body(id).map_or(Cell::NIL, |body| body.props.get(Symbol::FACTION));
        let before = |id| turned.get(&id).copied().unwrap_or_else(|| now(id));
        let has_turned = turned.contains_key(&id);
        let concerned =
            seat.agent.referents(&seat.layout).filter(|other| has_turned || turned.contains_key(other));
        let changes = concerned.filter(|&other| other != id).filter_map(|other| {
            let is_ally = are_allies(now(id), now(other));
            (is_ally != are_allies(before(id), before(other))).then_some((other, is_ally))
        });
        for (other, is_ally) in changes.collect::<BTreeSet<_>>() {
            let event = Event::new(EVENT).source(other).target(id).with("is_ally", is_ally);
            sim.tell(index, &Arc::new(event), when);
        }
    }
}
