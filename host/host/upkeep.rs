//! Lets go of what has outlived everything that held it.

use std::sync::Arc;

use super::Host;
use crate::world::Texts;

impl Host {
    /// When this happens depends on what else the process has read, so it must change nothing that can be seen.
    pub(super) fn free_texts(&mut self) {
        if !self.world.texts.is_overgrown(self.world.count()) {
            return;
        }
        self.world.texts = Texts::of(|keep| {
            self.world.list_texts(keep);
            for seat in self.roster.seats.values() {
                seat.agent.list_texts(keep);
                // It may have come from a snapshot.
                if !Arc::ptr_eq(&seat.layout, &self.makeups[seat.makeup].resolved.shape.layout) {
                    seat.layout.starts().filter_map(|cell| cell.text()).for_each(&mut *keep);
                }
            }
        });
    }

    /// Forgets the removed entities that nothing refers to any more.
    pub(super) fn weed_the_gone(&mut self) {
        if self.world.gone.is_overgrown() {
            let of_agents = self.roster.seats.values().flat_map(|seat| seat.agent.referents(&seat.layout));
            let still_known =
                of_agents.chain(self.world.referents()).filter(|&id| self.world.gone.has(id)).collect();
            self.world.gone.keep_only(still_known, self.world.count());
        }
    }

    /// A snapshot of format version 1 does not say who has been removed.
    pub(super) fn bury_the_missing(&mut self) {
        let known = self.roster.seats.values().flat_map(|seat| seat.agent.referents(&seat.layout));
        let missing = known.filter(|&id| self.world.place(id).is_none()).collect();
        self.world.gone.keep_only(missing, self.world.count());
        self.world.empty_squads_of_the_missing();
    }
}
