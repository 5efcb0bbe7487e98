//! The bulk work of sensing: finding what is there, and copying it into memories.
//! What to make of it is up to `scripts/observer.lua`.

use super::exchange::{self as at, Exchange, entity_of, percept, read_pos, write_pos};
use super::{Layout, Message, Turn, column};
use crate::methods::shape::Noticed;
use crate::spatial::Shape;
use crate::world::{Body, Cell, Symbol};

/// One use of a sense.
pub struct Look {
    /// Which of the mind's senses, in the order of their names.
    pub sense: usize,
    pub range_m: f32,
    pub angle_deg: f32,
    pub attention: usize,
    pub line_of_sight: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Sighting {
    distance_m: f32,
    id: u64,
    noticed: u32,
    body: u32,
}

pub fn believed_distance(own: &Body, memory: &[Cell]) -> Cell {
    let walked = own.reach.as_ref().and_then(|reach| reach.path_m.get(&entity_of(memory)?).copied());
    Cell::number(walked.unwrap_or_else(|| own.distance_m(read_pos(memory, column::POS))).into())
}

/// The cells of a memory in which nothing is known yet.
pub fn blank_memory(layout: &Layout) -> impl Iterator<Item = Cell> {
    layout.columns.iter().map(|&(_, start)| start)
}

/// Refreshes a memory from the thing itself.
pub fn sight(memory: &mut [Cell], own: &Body, seen: &Body, noticed: &Noticed, life: Option<Symbol>) {
    memory[column::ID] = Cell::from_id(seen.id);
    memory[column::KIND] = Cell::symbol(noticed.kind);
    memory[column::AGE] = Cell::number(0.0);
    memory[column::ALIVE] = Cell::boolean(seen.is_alive(life));
    write_pos(memory, column::POS, seen.pos);
    memory[column::DISTANCE] = believed_distance(own, memory);
    for &(property, column) in &noticed.columns {
        memory[column] = seen.props.get(property);
    }
}

impl Turn<'_> {
    /// Refreshes or adds a memory for each of the nearest things in view, and lists what it found in the
    /// exchange. Gives the length of that list.
    pub fn look(&mut self, exchange: &mut Exchange<'_>, look: &Look) -> usize {
        let (shape, own, world) = (&*self.resolved.shape, self.body, self.world);
        let Some(kinds) = shape.senses.get(look.sense) else { return 0 };
        let view = if look.angle_deg >= 360.0 {
            Shape::sphere(own.pos, look.range_m)
        } else {
            Shape::cone(own.pos, own.facing, look.range_m, look.angle_deg)
        };

        let sightings = &mut self.draft.sightings;
        sightings.clear();
        for &noticed in kinds {
            let Some(herd) = world.herd(shape.noticed[noticed].kind) else { continue };
            herd.grid.visit(&view, |hit| {
                let body = &herd.bodies[hit.key as usize];
                // The dead are noticed only by those who knew them, or corpses would crowd out the living.
                if body.id != own.id
                    && (body.is_alive(shape.life) || exchange.find(body.id).is_some())
                    && (!look.line_of_sight || world.can_see(own, body.id, body.pos))
                {
                    sightings.push(Sighting {
                        distance_m: hit.distance_m,
                        id: body.id,
                        noticed: noticed as u32,
                        body: hit.key,
                    });
                }
            });
        }
        // The bits of distances, which are never negative, sort as the distances do.
        let order = |sighting: &Sighting| (sighting.distance_m.to_bits(), sighting.id);
        let mut horizon_m = f32::INFINITY;
        if sightings.len() > look.attention {
            horizon_m = sightings.select_nth_unstable_by_key(look.attention, order).1.distance_m;
            sightings.truncate(look.attention);
        }
        sightings.sort_unstable_by_key(order);

        let (known, mut found) = (exchange.count(), 0);
        let mut report = |exchange: &mut Exchange<'_>, index: usize, what: usize| {
            exchange.cells[at::PERCEPTS + found] = Cell::number((index * 4 + what) as f64);
            found += 1;
        };
        for sighting in sightings.iter() {
            let noticed = &shape.noticed[sighting.noticed as usize];
            let Some(herd) = world.herd(noticed.kind) else { continue };
            let Some(index) =
                exchange.find(sighting.id).or_else(|| exchange.push(blank_memory(&shape.layout)))
            else {
                continue;
            };
            let memory = exchange.memory_mut(index);
            sight(memory, own, &herd.bodies[sighting.body as usize], noticed, shape.life);
            let dead = memory[column::ALIVE] == Cell::FALSE;
            report(exchange, index, if index < known { percept::SEEN } else { percept::NEW });
            if dead {
                report(exchange, index, percept::GONE);
            }
        }
        for index in 0..known {
            let memory = &*exchange.memory_mut(index);
            let pos = read_pos(memory, column::POS);
            if memory[column::AGE].float() > 0.0
                && view.contains(pos)
                && own.distance_m(pos) < horizon_m
                && kinds.iter().any(|&kind| Cell::symbol(shape.noticed[kind].kind) == memory[column::KIND])
                && (!look.line_of_sight || world.can_see_place(own, pos))
            {
                report(exchange, index, percept::GONE);
            }
        }
        found
    }

    /// Remembers the source of an event in the inbox, as if it had been seen.
    pub fn reveal(&mut self, exchange: &mut Exchange<'_>, message: usize) -> Option<usize> {
        let Message::Event(event) = self.agent.inbox.get(message)? else { return None };
        let shape = &self.resolved.shape;
        let place = self.world.place(event.source.filter(|&source| source != self.body.id)?)?;
        let noticed = shape.noticed.iter().find(|noticed| noticed.kind == self.world.kind_at(place))?;
        let source = self.world.at(place);
        let index = match exchange.find(source.id) {
            None if source.is_alive(shape.life) => exchange.push(blank_memory(&shape.layout))?,
            known => known?,
        };
        sight(exchange.memory_mut(index), self.body, source, noticed, shape.life);
        Some(index)
    }

    /// The memory of the Review or event of this name, made fresh.
    pub fn remember(&mut self, exchange: &mut Exchange<'_>, kind: Symbol, name: Symbol) -> Option<usize> {
        let key = [Cell::symbol(name), Cell::symbol(kind)];
        let held = exchange.memories().position(|memory| memory[column::ID..=column::KIND] == key);
        let index = held.or_else(|| exchange.push(blank_memory(&self.resolved.shape.layout)))?;
        let memory = exchange.memory_mut(index);
        memory[column::ID..=column::KIND].copy_from_slice(&key);
        memory[column::AGE..=column::DISTANCE].fill(Cell::number(0.0));
        write_pos(memory, column::POS, self.body.pos);
        Some(index)
    }

    /// A property of the thing that a memory is of, as it really is.
    pub fn truth(&self, exchange: &Exchange<'_>, memory: usize, property: Symbol) -> Cell {
        let body = exchange.entity(memory).and_then(|id| self.world.body(id));
        body.map_or(Cell::NIL, |body| body.props.get(property))
    }
}
