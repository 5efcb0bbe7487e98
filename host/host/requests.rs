//! Applies what agents have asked for beyond their own state, after every agent has had its turn.

use std::sync::Arc;

use super::Host;
use crate::agent::{Request, seconds};
use crate::methods::Recipe;
use crate::world::Symbol;
use crate::{Error, OrderChange, Result, limits};

impl Host {
    pub(super) fn settle_requests(&mut self) {
        let mut requests = std::mem::take(&mut self.requests);
        for (id, request) in requests.drain(..) {
            let Some(index) = self.roster.seats.get_index_of(&id) else { continue };
            let mind = self.makeups[self.roster.seats[index].makeup].resolved.shape.mind;
            if let Err(error) = self.settle(index, id, request) {
                error.into_problems().iter().for_each(|problem| self.warn(id, mind, problem.to_string()));
            }
        }
        self.requests = requests;
    }

    fn settle(&mut self, index: usize, id: u64, request: Request) -> Result<()> {
        let (now_s, board) = (seconds(self.clock.now), &mut self.world.board);
        match request {
            Request::Share(key, value, _)
                if !value.is_nil()
                    && board.values.len() >= limits::SHARED_VALUES
                    && !board.values.contains_key(&key) =>
            {
                return Err(Error::refused(format!(
                    "agents share more than {} values, which is the limit",
                    limits::SHARED_VALUES
                )));
            }
            Request::Share(key, value, entity) => board.set_value(key, value, entity),
            Request::Claims(claims) => {
                let held = &mut self.roster.seats[index].agent.claims;
                board.renew_claims(id, held, &claims, now_s);
                *held = claims;
            }
            Request::Order(order) => {
                // The first member to move the squad on does so. The others saw the old order too.
                let squad = board.squad_of(id).map(|(name, _)| name.clone());
                let squad =
                    squad.filter(|squad| !self.outbox.orders.iter().any(|change| change.squad == *squad));
                if let Some(squad) = squad.filter(|squad| board.give_order(squad, &order, now_s)) {
                    self.outbox.orders.push(OrderChange { squad, order });
                }
            }
            Request::Tell(event) => {
                let (event, members) =
                    (Arc::new(event), board.squad_of(id).map(|(_, team)| team.members.clone()));
                for member in members.into_iter().flatten().filter(|&member| member != id) {
                    if let Some(index) = self.roster.seats.get_index_of(&member) {
                        self.tell(index, &event, self.clock.now);
                    }
                }
            }
            Request::Wear(styles) => self.rewrite(id, |recipe| recipe.styles = styles)?,
            Request::Become(mind) => self.rewrite(id, |recipe| *recipe = Recipe::of(&mind))?,
            Request::Possess(body) => self.move_mind(id, body)?,
        }
        Ok(())
    }

    /// Takes an agent's mind, with its presets, values and parameters, from its body and gives it to another.
    pub(super) fn move_mind(&mut self, from: u64, to: u64) -> Result<()> {
        let seat = &self.roster.seats[self.roster.find(from)?];
        let place = self.world.place(to).filter(|_| to != from);
        let place = place
            .ok_or_else(|| Error::refused(format!("entity {to} is no other body for agent {from}'s mind")))?;
        let (mut recipe, mut carried, layout) =
            (self.makeups[seat.makeup].recipe.clone(), seat.agent.clone(), seat.layout.clone());
        recipe.styles.clear();
        let resolved = self.makeups.check(&self.project.library, &recipe, Some(&recipe))?;
        self.dismiss(from, "possessed_another");
        self.dismiss(to, "possessed");
        self.spawn(to, place, &recipe, &resolved, self.clock.now);

        let index = self.roster.find(to)?;
        let seat = &mut self.roster.seats[index];
        seat.layout.adopt(&layout, &mut carried);
        seat.agent.lists = carried.lists.outlasting_a_swap(&seat.layout, false);
        self.follow_life(index);
        Ok(())
    }

    /// Ends all that an agent is doing and holding, for a cause outside it such as its death.
    pub(super) fn end_all(&mut self, index: usize, outcome: &str) {
        let Some((&id, seat)) = self.roster.seats.get_index_mut(index) else { return };
        self.world.board.renew_claims(id, &std::mem::take(&mut seat.agent.claims), &[], 0.0);
        let entered: Vec<_> =
            if self.traced.has(id) { seat.agent.lists.entered(&seat.layout).collect() } else { Vec::new() };
        self.with_ledger(index, |ledger| {
            ledger.end_all(outcome);
            entered.iter().rev().for_each(|&node: &Symbol| ledger.leave_node(node, outcome));
        });
    }
}
