//! What can become of an agent from outside its turn: its birth, its death, and a change of its mind or its body.

use std::sync::Arc;

use super::makeups::Renewal;
use super::roster::Seat;
use super::{Sim, runs};
use crate::agent::{Agent, Nanos, phase, seconds};
use crate::methods::{Recipe, Resolved};
use crate::world::{Place, Symbol};
use crate::{Error, Outcome, Result};

/// The agents that one tick rouses for a change to the Methods, so that a crowd does not hold it up.
const SWEPT_AT_ONCE: usize = 2048;

pub fn spawn(sim: &mut Sim, id: u64, place: Place, recipe: &Recipe, resolved: &Arc<Resolved>, before: Nanos) {
    let layout = resolved.mould.layout.clone();
    let agent = Agent::new(id, sim.clock.seed, &layout, sim.world.at(place).pos, before);
    let mut seat =
        Seat { agent, makeup: sim.makeups.acquire(recipe, resolved), layout, place, working: Vec::new() };
    seat.agent.next_think = before + phase(sim.clock.spawned, seat.think_interval(resolved));
    seat.agent.deaths_known = sim.world.deaths.total();
    sim.clock.spawned += 1;
    sim.roster.add(id, seat);
}

/// Gives a live agent other presets, values or Methods. Only another mind interrupts it.
pub fn recast(sim: &mut Sim, index: usize, recipe: &Recipe, resolved: &Arc<Resolved>) {
    let old = sim.roster.seats[index].makeup;
    let is_swap = sim.makeups[old].recipe.mind != recipe.mind;
    sim.roster.seats[index].makeup = sim.makeups.acquire(recipe, resolved);
    sim.makeups.release(old);
    if sim.roster.seats[index].makeup != old {
        sim.faults.holds.free(sim.roster.id_at(index));
    }
    if is_swap {
        end_all(sim, index, &Outcome::Swapped);
        runs::stop_following(sim, index);
        let seat = &mut sim.roster.seats[index];
        seat.catch_up(resolved);
        let kept = seat.agent.lists.outlasting_a_swap(&seat.layout, true);
        seat.agent.start_afresh(&seat.layout);
        seat.agent.lists = kept;
        seat.agent.lessons.clear();
    }
    sim.roster.seats[index].hasten(resolved, sim.clock.now, index as u64);
    sim.roster.rouse(index);
}

pub fn dismiss(sim: &mut Sim, id: u64, outcome: &Outcome) {
    let Some(index) = sim.roster.seats.get_index_of(&id) else { return };
    end_all(sim, index, outcome);
    runs::stop_following(sim, index);
    sim.faults.holds.free(id);
    if let Some(seat) = sim.roster.remove(index) {
        sim.makeups.release(seat.makeup);
    }
}

/// Kills or revives an agent, if its body says so.
pub fn follow_life(sim: &mut Sim, index: usize) {
    let Some((&id, seat)) = sim.roster.seats.get_index_mut(index) else { return };
    let life = sim.makeups[seat.makeup].resolved.mould.life;
    let alive = sim.world.body_near(id, &mut seat.place).is_some_and(|body| body.is_alive(life));
    if alive == seat.agent.alive {
        return;
    }
    end_all(sim, index, if alive { &Outcome::Revived } else { &Outcome::Died });
    let Seat { agent, layout, .. } = &mut sim.roster.seats[index];
    agent.alive = alive;
    if alive {
        agent.start_afresh(layout);
        agent.cells.truncate(layout.state.len());
        agent.last_think = sim.clock.now;
        agent.deaths_known = sim.world.deaths.total();
    } else {
        agent.die();
    }
    sim.roster.rouse(index);
}

pub fn rewrite(sim: &mut Sim, id: u64, change: impl FnOnce(&mut Recipe)) -> Result<()> {
    let index = sim.roster.find(id)?;
    let old = &sim.makeups[sim.roster.seats[index].makeup].recipe;
    let mut recipe = old.clone();
    change(&mut recipe);
    let resolved = sim.makeups.check(&sim.project.library, &recipe, Some(old))?;
    recast(sim, index, &recipe, &resolved);
    follow_life(sim, index);
    Ok(())
}

/// Takes an agent's mind, with its presets, values and parameters, from its body and gives it to another.
pub fn move_mind(sim: &mut Sim, from: u64, to: u64) -> Result<()> {
    let seat = &sim.roster.seats[sim.roster.find(from)?];
    let place = sim.world.place(to).filter(|_| to != from);
    let place = place
        .ok_or_else(|| Error::refused(format!("entity {to} is no other body for agent {from}'s mind")))?;
    let mut recipe = sim.makeups[seat.makeup].recipe.clone();
    let mut carried = seat.agent.clone();
    let layout = seat.layout.clone();
    recipe.styles.clear();
    let resolved = sim.makeups.check(&sim.project.library, &recipe, Some(&recipe))?;
    dismiss(sim, from, &Outcome::PossessedAnother);
    dismiss(sim, to, &Outcome::Possessed);
    spawn(sim, to, place, &recipe, &resolved, sim.clock.now);

    let index = sim.roster.find(to)?;
    let seat = &mut sim.roster.seats[index];
    seat.layout.adopt(&layout, &mut carried);
    seat.agent.lists = carried.lists.outlasting_a_swap(&seat.layout, false);
    follow_life(sim, index);
    Ok(())
}

/// Ends all that an agent is doing and holding, for a cause outside it such as its death.
pub fn end_all(sim: &mut Sim, index: usize, outcome: &Outcome) {
    let Some((&id, seat)) = sim.roster.seats.get_index_mut(index) else { return };
    sim.world.board.let_go(id, &std::mem::take(&mut seat.agent.claims), seconds(sim.clock.now));
    let entered: Vec<_> = if sim.traced.has(id) && seat.agent.alive {
        seat.agent.lists.entered(&seat.layout).collect()
    } else {
        Vec::new()
    };
    sim.with_ledger(index, |ledger| {
        ledger.end_all(outcome);
        entered.iter().rev().for_each(|&node: &Symbol| ledger.leave_node(node, outcome));
    });
}

/// Puts newly resolved makeups into effect.
pub fn renew(sim: &mut Sim, renewal: Renewal) {
    sim.makeups.renew(renewal);
    super::runs::note_methods(sim);
    rouse_all(sim);
}

/// Has every agent look at its Methods again.
pub fn rouse_all(sim: &mut Sim) {
    sim.clock.unswept = sim.roster.seats.len();
    sweep(sim);
}

/// Until it is swept, an agent thinks under the new Methods, but keeps the time of its next think, and its life.
pub fn sweep(sim: &mut Sim) {
    let end = sim.clock.unswept.min(sim.roster.seats.len());
    sim.clock.unswept = end.saturating_sub(SWEPT_AT_ONCE);
    for index in sim.clock.unswept..end {
        let seat = &mut sim.roster.seats[index];
        seat.hasten(&sim.makeups[seat.makeup].resolved, sim.clock.now, index as u64);
        sim.roster.rouse(index);
        follow_life(sim, index);
    }
}
