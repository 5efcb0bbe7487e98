//! An id is not an identity. When one is used again, nothing that referred to its old entity passes to the new.

use rustc_hash::FxHashSet;

use super::Host;
use crate::agent::Running;
use crate::methods::game::Sort;
use crate::world::Symbol;

impl Host {
    /// Takes an entity out of the world. Those who remember it go on doing so, until they find it missing.
    pub(super) fn depart(&mut self, id: u64) {
        self.dismiss(id, "removed");
        let Some(place) = self.world.place(id) else { return };
        // A game that gives no kinds makes its next entity with a plain update.
        if self.world.kind_at(place) != Symbol::THING {
            self.world.just_gone.add(id);
        }
        self.world.remove(id);
        self.world.gone.add(id);
    }

    /// To be called before the new entities are let in, with the ids that they take over.
    pub(super) fn forget_everywhere(&mut self, ids: &FxHashSet<u64>) {
        let is_one = |id: u64| ids.contains(&id);
        self.world.forget_references(is_one);
        for index in 0..self.roster.seats.len() {
            let seat = &self.roster.seats[index];
            if !seat.agent.referents(&seat.layout).any(is_one) {
                continue;
            }
            let doing = &seat.agent.doing;
            let is_about_one = |running: &&Running| {
                doing.act_in(running.lane).and_then(|(_, target)| target).is_some_and(is_one)
                    || self.entities_named_by(running).any(is_one)
            };
            for op in doing.operates.iter().filter(is_about_one).map(|it| it.op).collect::<Vec<_>>() {
                self.cancel(index, op, Symbol::CANCELLED);
            }
            let seat = &mut self.roster.seats[index];
            seat.agent.forget_entities(&seat.layout, is_one);
            self.roster.rouse(index);
        }
    }

    /// Those of an Operate's arguments that a game declares to be entities.
    fn entities_named_by(&self, running: &Running) -> impl Iterator<Item = u64> {
        let args = self.owners.get(&running.op).and_then(|asked| asked.args.as_deref());
        let games = self.project.library.games.values().flatten();
        let slots = games.filter_map(|game| game.operates.get(running.name.as_str())).flat_map(|it| &it.args);
        slots
            .filter(|(_, slot)| slot.sort == Sort::Entity)
            .filter_map(move |(name, _)| args?[name.as_str()].as_id())
    }
}
