//! The bulk work of sensing: finding what is there, and copying it into memories.
//! What to make of it is up to `scripts/observer.lua`.

use super::exchange::{self as at, Exchange, entity_of, read_pos, write_pos};
use super::{Layout, Message, Turn, column};
use crate::methods::shape::{Noticed, Shape as MindShape};
use crate::spatial::Shape;
use crate::world::{Body, Cell, Reach, Symbol, World};

/// One use of a sense.
pub struct Look {
    /// Which of the mind's senses, in the order of their names. With none, it picks up every noticed kind.
    pub sense: Option<usize>,
    pub range_m: f32,
    pub angle_deg: f32,
    pub attention: usize,
    pub line_of_sight: bool,
    pub narrowing: Narrowing,
}

/// The parts of a look that most do without.
#[derive(Default)]
pub struct Narrowing {
    /// In place of the range and the angle: its bounds along the facing, and across it.
    pub turned_box: Option<[[f32; 2]; 2]>,
    /// A faction's name, or [`Symbol::OWN`] or [`Symbol::OTHER`].
    pub faction: Option<Symbol>,
    /// In place of the sense's kinds.
    pub kinds: Option<Vec<usize>>,
}

impl Look {
    fn view(&self, own: &Body) -> Shape {
        match self.narrowing.turned_box {
            Some([along, across]) => Shape::turned_box(own.pos, own.facing, along, across),
            None => Shape::cone(own.pos, own.facing, self.range_m, self.angle_deg),
        }
    }

    /// As indices into the mind's noticed kinds.
    fn kinds<'a>(&'a self, mind: &'a MindShape) -> &'a [usize] {
        let of_sense = || self.sense.and_then(|sense| mind.senses.get(sense)).unwrap_or(&mind.every_kind);
        self.narrowing.kinds.as_ref().unwrap_or_else(of_sense)
    }

    fn is_of_faction(&self, own: &Body, other: &Body) -> bool {
        let Some(wanted) = self.narrowing.faction else { return true };
        let theirs = other.props.get(Symbol::FACTION);
        let is_own = theirs != Cell::NIL && theirs == own.props.get(Symbol::FACTION);
        match wanted {
            Symbol::OWN => is_own,
            Symbol::OTHER => !is_own,
            named => theirs == Cell::symbol(named),
        }
    }

    /// Whether it picks up a body that is in its view.
    fn takes(&self, world: &World, own: &Body, other: &Body) -> bool {
        other.id != own.id
            && self.is_of_faction(own, other)
            && (!self.line_of_sight || world.can_see(own, other.id, other.pos))
    }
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
        let (view, kinds) = (look.view(own), look.kinds(shape));
        let sightings = &mut self.draft.sightings;
        sightings.clear();
        for &noticed in kinds {
            let Some(herd) = world.herd(shape.noticed[noticed].kind) else { continue };
            herd.grid.visit(&view, |hit| {
                let body = &herd.bodies[hit.key as usize];
                // The dead are noticed only by those who knew them, or corpses would crowd out the living.
                if (body.is_alive(shape.life) || exchange.find(body.id).is_some())
                    && look.takes(world, own, body)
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
                && entity_of(memory)
                    .and_then(|id| world.body(id))
                    .is_none_or(|it| look.is_of_faction(own, it))
            {
                list(exchange, &mut gone, index);
            }
        }
        exchange.cells[at::RESULT] = Cell::number((gone - at::GONE) as f64);
        seen - at::SEEN
    }

    /// How many living things are in view. None of them is remembered, so Memory's capacity is no limit.
    pub fn count(&self, look: &Look) -> usize {
        let (shape, view, mut count) = (&*self.resolved.shape, look.view(self.body), 0);
        for herd in look.kinds(shape).iter().filter_map(|&kind| self.world.herd(shape.noticed[kind].kind)) {
            herd.grid.visit(&view, |hit| {
                let body = &herd.bodies[hit.key as usize];
                count += usize::from(body.is_alive(shape.life) && look.takes(self.world, self.body, body));
            });
        }
        count
    }

    /// Remembers the source of an event in the inbox, as if it had been seen.
    pub fn reveal(&mut self, exchange: &mut Exchange<'_>, message: usize) -> Option<usize> {
        let Message::Event { event, .. } = self.agent.inbox.get(message)? else { return None };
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
