//! The bulk work of sensing: finding what is there, and copying it into memories.
//! What to make of it is up to `scripts/observer.lua`.

use super::exchange::{self as at, Exchange, entity_of, read_pos, write_pos};
use super::{Layout, Message, Turn, column};
use crate::methods::shape::Noticed;
use crate::spatial::Shape;
use crate::world::{Body, Cell, Reach, Symbol};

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

#[inline(always)]
pub fn believed_distance(own: &Body, memory: &[Cell]) -> Cell {
    let distance_m = match &own.reach {
        None => own.distance_m(read_pos(memory, column::POS)),
        Some(reach) => walking_distance_m(own, reach, memory),
    };
    Cell::number(distance_m.into())
}

fn walking_distance_m(own: &Body, reach: &Reach, memory: &[Cell]) -> f32 {
    let walked = entity_of(memory).and_then(|id| reach.path_m.get(&id).copied());
    walked.unwrap_or_else(|| own.distance_m(read_pos(memory, column::POS)))
}

/// The cells of a memory in which nothing is known yet.
pub fn blank_memory(layout: &Layout) -> impl Iterator<Item = Cell> {
    layout.columns.iter().map(|&(_, start)| start)
}

/// Refreshes a memory from the thing itself.
#[inline]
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
    /// exchange. Gives how many it saw, and leaves how many have gone as the result.
    pub fn look(&mut self, exchange: &mut Exchange<'_>, look: &Look) -> usize {
        let (shape, own, world) = (&*self.resolved.shape, self.body, self.world);
        let Some(kinds) = shape.senses.get(look.sense) else {
            exchange.cells[at::RESULT] = Cell::number(0.0);
            return 0;
        };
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

        let (known, mut seen, mut gone) = (exchange.count(), at::SEEN, at::GONE);
        let list = |exchange: &mut Exchange<'_>, end: &mut usize, index: usize| {
            exchange.cells[*end] = Cell::from_id(index as u64 + 1);
            *end += 1;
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
            list(exchange, &mut seen, index);
            if dead {
                list(exchange, &mut gone, index);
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
                list(exchange, &mut gone, index);
            }
        }
        exchange.cells[at::RESULT] = Cell::number((gone - at::GONE) as f64);
        seen - at::SEEN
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
