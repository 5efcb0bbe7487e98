//! An id is not an identity. When one is used again, nothing that referred to its old entity passes to the new.

use rustc_hash::FxHashSet;

use super::{Sim, lives};
use crate::Outcome;
use crate::agent::Running;
use crate::methods::game::Sort;
use crate::world::Symbol;

/// Takes an entity out of the world. Those who remember it go on doing so, until they find it missing.
pub fn depart(sim: &mut Sim, id: u64) {
    lives::dismiss(sim, id, &Outcome::Removed);
    let Some(place) = sim.world.place(id) else { return };
    // A game that gives no kinds makes its next entity with a plain update.
    if sim.world.kind_at(place) != Symbol::THING {
        sim.world.just_gone.add(id);
    }
    sim.world.remove(id);
    sim.world.gone.add(id);
}

/// To be called before the new entities are let in, with the ids that they take over.
pub fn forget_everywhere(sim: &mut Sim, ids: &FxHashSet<u64>) {
    let is_one = |id: u64| ids.contains(&id);
    sim.world.forget_references(is_one);
    for index in 0..sim.roster.seats.len() {
        let seat = &sim.roster.seats[index];
        if !seat.agent.referents(&seat.layout).any(is_one) {
            continue;
        }
        let doing = &seat.agent.doing;
        let is_about_one = |running: &&Running| {
            doing.act_in(running.lane).and_then(|(_, target)| target).is_some_and(is_one)
                || entities_named_by(sim, running).any(is_one)
        };
        for op in doing.operates.iter().filter(is_about_one).map(|it| it.op).collect::<Vec<_>>() {
            sim.cancel(index, op, Symbol::CANCELLED);
        }
        let seat = &mut sim.roster.seats[index];
        seat.agent.forget_entities(&seat.layout, is_one);
        sim.roster.rouse(index);
    }
}

/// Those of an Operate's arguments that a game declares to be entities.
fn entities_named_by(sim: &Sim, running: &Running) -> impl Iterator<Item = u64> {
    let args = sim.owners.get(&running.op).and_then(|asked| asked.args.as_deref());
    let games = sim.project.library.games.values().flatten();
    let slots = games.filter_map(|game| game.operates.get(running.name.as_str())).flat_map(|it| &it.args);
    slots
        .filter(|(_, slot)| slot.sort == Sort::Entity)
        .filter_map(move |(name, _)| args?[name.as_str()].as_id())
}
