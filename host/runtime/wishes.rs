//! Applies what agents have asked for beyond their own state, after every agent has had its turn.

use std::sync::Arc;

use super::{Sim, lives};
use crate::agent::{Audience, Wish, seconds};
use crate::methods::Recipe;
use crate::spatial::Shape;
use crate::world::{Body, Symbol, are_allies};
use crate::{Error, OrderChange, Result, limits};

/// A mark that has run out counts for nothing, so it need not go at once.
const MARKS_SWEPT_EVERY: u64 = 256;

pub fn settle_wishes(sim: &mut Sim) {
    if sim.clock.tick.is_multiple_of(MARKS_SWEPT_EVERY) && !sim.world.board.values.is_empty() {
        sim.world.board.drop_old_marks(seconds(sim.clock.now));
    }
    let mut wishes = std::mem::take(&mut sim.wishes);
    for (id, wish) in wishes.drain(..) {
        let Some(index) = sim.roster.seats.get_index_of(&id) else { continue };
        let mind = sim.makeups[sim.roster.seats[index].makeup].resolved.mould.mind;
        if let Err(error) = settle(sim, index, id, wish) {
            for problem in error.into_problems().iter() {
                sim.warn(id, mind, problem.to_string());
            }
        }
    }
    sim.wishes = wishes;
}

fn settle(sim: &mut Sim, index: usize, id: u64, wish: Wish) -> Result<()> {
    let now_s = seconds(sim.clock.now);
    let board = &mut sim.world.board;
    match wish {
        Wish::Share(key, value, _)
            if !value.is_nil()
                && board.values.len() >= limits::SHARED_VALUES
                && !board.values.contains_key(&key) =>
        {
            return Err(Error::refused(format!(
                "agents share more than {} values, which is the limit",
                limits::SHARED_VALUES
            )));
        }
        Wish::Share(key, value, entity) => board.set_value(key, value, entity),
        Wish::Claims { kept, released } => {
            let held = &mut sim.roster.seats[index].agent.claims;
            board.renew(id, held, &kept, &released, now_s);
            *held = kept;
        }
        Wish::Order(order) => {
            // The first member to move the squad on does so. The others saw the old order too.
            let squad = board.squad_of(id).map(|(name, _)| name.clone());
            let squad = squad.filter(|squad| !sim.outbox.orders.iter().any(|change| change.squad == *squad));
            if let Some(squad) = squad.filter(|squad| board.give_order(squad, &order, now_s)) {
                sim.outbox.orders.push(OrderChange { squad, order });
            }
        }
        Wish::Tell(event, audience) => {
            let event = Arc::new(event);
            for hearer in hearers(sim, id, audience).into_iter().filter(|&hearer| hearer != id) {
                if let Some(index) = sim.roster.seats.get_index_of(&hearer) {
                    sim.tell(index, &event, sim.clock.now);
                }
            }
        }
        Wish::Wear(styles) => lives::rewrite(sim, id, |recipe| recipe.styles = styles)?,
        Wish::Become(mind) => lives::rewrite(sim, id, |recipe| *recipe = Recipe::of(&mind))?,
        Wish::Possess(body) => lives::move_mind(sim, id, body)?,
    }
    Ok(())
}

fn hearers(sim: &mut Sim, teller: u64, audience: Audience) -> Vec<u64> {
    let Audience::Near { range_m, only_allies } = audience else {
        return sim.world.board.squad_of(teller).map(|(_, team)| team.members.clone()).unwrap_or_default();
    };
    sim.world.index_all();
    let mut found = Vec::new();
    let Some(own) = sim.world.body(teller) else { return found };
    let faction = |body: &Body| body.props.get(Symbol::FACTION);
    for herd in sim.world.herds() {
        herd.grid.visit(&Shape::sphere(own.pos, range_m), |hit| {
            let body = &herd.bodies[hit.key as usize];
            found.extend((!only_allies || are_allies(faction(own), faction(body))).then_some(body.id));
        });
    }
    found
}
