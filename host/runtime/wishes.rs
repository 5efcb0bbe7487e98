//! Applies what agents have asked for beyond their own state, after every agent has had its turn.

use std::sync::Arc;

use super::{Sim, lives};
use crate::agent::{Wish, seconds};
use crate::methods::Recipe;
use crate::{Error, OrderChange, Result, limits};

pub fn settle_wishes(sim: &mut Sim) {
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
            let is_over = |key: &&String| !kept.contains(key) || released.contains(key);
            let over: Vec<_> = held.iter().filter(is_over).cloned().collect();
            board.let_go(id, &over, now_s);
            board.claim(id, &kept, now_s);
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
        Wish::Tell(event) => {
            let event = Arc::new(event);
            let members = board.squad_of(id).map(|(_, team)| team.members.clone());
            for member in members.into_iter().flatten().filter(|&member| member != id) {
                if let Some(index) = sim.roster.seats.get_index_of(&member) {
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
