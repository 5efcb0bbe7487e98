//! Questions that are answered without filling Memory: how many are there, who they are, and who has died.

use super::exchange::{self as at, Exchange};
use super::senses::{Look, blank_memory, sight};
use super::{Message, Turn};
use crate::world::{Body, Cell, Place, Symbol};

/// Something that the last survey found.
#[derive(Clone, Copy)]
pub struct Percept {
    distance_m: f32,
    id: u64,
    found: Found,
}

#[derive(Clone, Copy)]
enum Found {
    At(Place),
    /// An index into the world's recent deaths.
    Dead(usize),
}

impl Turn<'_> {
    fn each_living(&self, look: &Look, mut found: impl FnMut(Percept)) {
        let (shape, view) = (&*self.resolved.shape, look.view(self.body));
        for (_, herd_index, herd) in look.herds(shape, self.world) {
            herd.grid.visit(&view, |hit| {
                let body = &herd.bodies[hit.key as usize];
                if look.takes(self.world, self.body, body) && body.is_alive(shape.life) {
                    let place = Place::new(herd_index, hit.key);
                    found(Percept { distance_m: hit.distance_m, id: body.id, found: Found::At(place) });
                }
            });
        }
    }

    /// How many living things are in view.
    pub fn count(&self, look: &Look) -> usize {
        let mut count = 0;
        self.each_living(look, |_| count += 1);
        count
    }

    /// Lists the living things in view, nearest first, and gives how many there are.
    pub fn survey(&mut self, look: &Look) -> usize {
        let mut percepts = std::mem::take(&mut self.draft.percepts);
        percepts.clear();
        self.each_living(look, |percept| percepts.push(percept));
        percepts.sort_unstable_by_key(|percept| (percept.distance_m.to_bits(), percept.id));
        self.draft.percepts = percepts;
        self.draft.percepts.len()
    }

    /// Lists those in view among the deaths after the first `known`, as they were when they died.
    pub fn survey_deaths(&mut self, look: &Look, known: u64) -> usize {
        let (shape, view) = (&*self.resolved.shape, look.view(self.body));
        let seen = self.world.deaths.after(known).filter(|(_, death)| {
            death.life == shape.life
                && view.contains(death.body.pos)
                && shape.noticing(death.kind).is_some_and(|noticed| look.kinds(shape).contains(&noticed))
                && look.takes(self.world, self.body, &death.body)
        });
        self.draft.percepts.clear();
        self.draft.percepts.extend(seen.map(|(index, death)| Percept {
            distance_m: self.body.distance_m(death.body.pos),
            id: death.body.id,
            found: Found::Dead(index),
        }));
        self.draft.percepts.len()
    }

    /// Lists the target of an event in the inbox, if it is still there.
    pub fn survey_target(&mut self, message: usize) -> usize {
        self.draft.percepts.clear();
        if let Some(Message::Event { event, .. }) = self.agent.inbox.get(message)
            && let Some(place) = event.target.and_then(|id| self.world.place(id))
        {
            let Body { id, pos, .. } = *self.world.at(place);
            self.draft.percepts.push(Percept {
                distance_m: self.body.distance_m(pos),
                id,
                found: Found::At(place),
            });
        }
        self.draft.percepts.len()
    }

    /// A percept's `id`, its `distance_m`, or one of its properties.
    pub fn perceive(&self, percept: usize, field: Symbol) -> Cell {
        let Some(percept) = self.draft.percepts.get(percept) else { return Cell::NIL };
        match (field, percept.found) {
            (Symbol::ID, _) => Cell::number(percept.id as f64),
            (Symbol::DISTANCE, _) => Cell::number(percept.distance_m.into()),
            (_, Found::At(place)) => self.world.at(place).props.get(field),
            (_, Found::Dead(index)) => self.world.deaths[index].body.props.get(field),
        }
    }

    /// Makes or refreshes the memory of a living percept.
    pub fn remember_percept(&self, exchange: &mut Exchange<'_>, percept: usize) -> Option<usize> {
        let Found::At(place) = self.draft.percepts.get(percept)?.found else { return None };
        self.glimpse(exchange, place)
    }

    /// Remembers what is at a place, as if it had been seen. The dead are seen only by those who knew them.
    pub(super) fn glimpse(&self, exchange: &mut Exchange<'_>, place: Place) -> Option<usize> {
        let (shape, seen) = (&self.resolved.shape, self.world.at(place));
        let noticed =
            &shape.noticed[shape.noticing(self.world.kind_at(place)).filter(|_| seen.id != self.body.id)?];
        let index = match exchange.find(seen.id) {
            None if seen.is_alive(shape.life) => exchange.push(blank_memory(&shape.layout))?,
            known => known?,
        };
        sight(exchange.memory_mut(index), self.body, seen, noticed, shape.life);
        Some(index)
    }

    /// Refreshes a memory wherever its thing is, and gives whether that is there and alive.
    pub fn follow(&self, exchange: &mut Exchange<'_>, memory: usize) -> bool {
        let place = exchange.entity(memory).and_then(|id| self.world.place(id));
        let seen = place.filter(|&place| self.glimpse(exchange, place).is_some());
        seen.is_some_and(|place| self.world.at(place).is_alive(self.resolved.shape.life))
    }

    /// As a look at everyone on the threat list, wherever they are. The dead and the removed leave the list.
    pub fn follow_threats(&mut self, exchange: &mut Exchange<'_>) -> usize {
        let (mut seen, mut gone, mut threats) = (at::SEEN, at::GONE, std::mem::take(&mut self.draft.threats));
        threats.retain(|id| {
            let place =
                self.world.place(id).filter(|&it| self.world.at(it).is_alive(self.resolved.shape.life));
            match place.and_then(|place| self.glimpse(exchange, place)) {
                Some(index) => exchange.list(&mut seen, index),
                None => exchange.find(id).into_iter().for_each(|index| exchange.list(&mut gone, index)),
            }
            place.is_some()
        });
        self.draft.threats = threats;
        exchange.cells[at::RESULT] = Cell::number((gone - at::GONE) as f64);
        seen - at::SEEN
    }
}
