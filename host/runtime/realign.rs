//! Brings a host back into line with another that has had the same frames, under other Methods.

use super::Sim;
use super::roster::{Roster, Seat};
use crate::Result;

/// Gives each agent that has gone astray the state that it has in `model`, and undoes what it has done to the others:
/// to the board, their messages, and the ids of their Operates. The rest keep what they have built up.
pub fn realign(sim: &mut Sim, model: &Sim, is_astray: impl Fn(u64) -> bool) -> Result<()> {
    if !sim.roster.seats.keys().eq(model.roster.seats.keys()) {
        let Roster { seats, .. } = std::mem::take(&mut sim.roster);
        for seat in seats.into_values() {
            sim.makeups.release(seat.makeup);
        }
    }
    for (index, (&id, theirs)) in model.roster.seats.iter().enumerate() {
        let mind = &model.makeups[theirs.makeup].recipe.mind;
        match sim.roster.seats.get_index_mut(index) {
            Some((_, own))
                if !is_astray(id)
                    && is_in_step(own, theirs)
                    && sim.makeups[own.makeup].recipe.mind == *mind =>
            {
                keep_in_step(own, theirs);
            }
            _ => copy_seat(sim, model, index)?,
        }
    }
    sim.clock = model.clock;
    sim.owners.clone_from(&model.owners);
    sim.world.board.clone_from(&model.world.board);
    Ok(())
}

/// Gives those who had a turn on the last tick the luck that they have in `model`. Otherwise an edit that draws one
/// random number more would change every roll after it.
pub fn share_luck(sim: &mut Sim, model: &Sim) {
    for &index in sim.roster.due.iter().chain(&model.roster.due) {
        if let Some((id, theirs)) = model.roster.seats.get_index(index)
            && let Some(own) = sim.roster.seats.get_mut(id)
        {
            own.agent.random.clone_from(&theirs.agent.random);
        }
    }
}

fn is_in_step(own: &Seat, theirs: &Seat) -> bool {
    own.agent.inbox.len() == theirs.agent.inbox.len()
        && own.agent.doing.operates.len() == theirs.agent.doing.operates.len()
}

fn keep_in_step(own: &mut Seat, theirs: &Seat) {
    for (running, model) in own.agent.doing.operates.iter_mut().zip(&theirs.agent.doing.operates) {
        running.op = model.op;
    }
    own.agent.inbox.clone_from(&theirs.agent.inbox);
    own.agent.claims.clone_from(&theirs.agent.claims);
}

/// The seats before this one are in line already.
fn copy_seat(sim: &mut Sim, model: &Sim, index: usize) -> Result<()> {
    let theirs = &model.roster.seats[index];
    let recipe = &model.makeups[theirs.makeup].recipe;
    let resolved = sim.makeups.check(&sim.project.library, recipe, Some(recipe))?;
    let mut agent = theirs.agent.clone();
    agent.list_texts(&mut |text| sim.world.texts.hold(text));
    // It is under the other Methods that its choice stands.
    agent.doze.until = 0;

    let makeup = sim.makeups.acquire(recipe, &resolved);
    let seat =
        Seat { agent, makeup, layout: theirs.layout.clone(), place: theirs.place, working: Vec::new() };
    if index == sim.roster.seats.len() {
        sim.roster.add(model.roster.id_at(index), seat);
    } else {
        sim.makeups.release(std::mem::replace(&mut sim.roster.seats[index], seat).makeup);
    }
    sim.roster.wake[index] = model.roster.wake[index];
    Ok(())
}
