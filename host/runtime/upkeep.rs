//! Lets go of what has outlived everything that held it.

use std::sync::Arc;

use super::{Sim, Snapshot};
use crate::world::Texts;
use crate::{Problem, ProblemKind};

/// When this happens depends on what else the process has read, so it must change nothing that can be seen.
pub fn free_texts(sim: &mut Sim) {
    if !sim.world.texts.is_overgrown(sim.world.count()) {
        return;
    }
    sim.world.texts = Texts::of(|keep| {
        sim.world.list_texts(keep);
        for seat in sim.roster.seats.values() {
            seat.agent.list_texts(keep);
            // It may have come from a snapshot.
            if !Arc::ptr_eq(&seat.layout, &sim.makeups[seat.makeup].resolved.mould.layout) {
                seat.layout.starts().filter_map(|cell| cell.text()).for_each(&mut *keep);
            }
        }
    });
}

/// Forgets the removed entities that nothing refers to any more.
pub fn weed_the_gone(sim: &mut Sim) {
    if sim.world.gone.is_overgrown() {
        let of_agents = sim.roster.seats.values().flat_map(|seat| seat.agent.referents(&seat.layout));
        let still_known =
            of_agents.chain(sim.world.referents()).filter(|&id| sim.world.gone.has(id)).collect();
        sim.world.gone.keep_only(still_known, sim.world.count());
    }
}

/// A snapshot of format version 1 does not say who has been removed.
pub fn bury_the_missing(sim: &mut Sim) {
    let known = sim.roster.seats.values().flat_map(|seat| seat.agent.referents(&seat.layout));
    let missing = known.filter(|&id| sim.world.place(id).is_none()).collect();
    sim.world.gone.keep_only(missing, sim.world.count());
    sim.world.empty_squads_of_the_missing();
}

pub fn rotate_recording(sim: &mut Sim) {
    if let Some(mut tape) =
        sim.recorders.tape.as_deref().map(crate::base::lock).filter(|it| it.is_half_full())
    {
        tape.rotate(Snapshot::of(sim), &sim.project.library.sources);
    }
    let Some(mut recorder) = sim.recorders.own.take_if(|recorder| recorder.is_half_full()) else { return };
    if recorder.rotate(Snapshot::of(sim), &sim.project.library.sources) {
        let message = "the recording is full, so its older half has been dropped";
        sim.warn_once("recording", || Problem::new(message).of_kind(ProblemKind::Dropped));
    }
    sim.recorders.own = Some(recorder);
}
