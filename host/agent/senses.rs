//! The bulk work of sensing: finding what is there, and copying it into memories.
//! What to make of it is up to `scripts/observer.lua`.

use serde::{Deserialize, Serialize};

use super::doze::Watch;
use super::exchange::{self as at, Exchange, entity_of, read_pos, write_pos};
use super::survey::{Found, Percept};
use super::{Layout, Message, Turn, column};
use crate::methods::mould::{Mould, Noticed};
use crate::spatial::Shape;
use crate::world::{Body, Cell, Filter, Herd, Reach, Side, Symbol, Test, World};
use crate::{Value, limits};

/// One use of a sense.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Narrowing {
    /// In place of the range and the angle: its bounds along the facing, and across it.
    pub turned_box: Option<[[f32; 2]; 2]>,
    /// The least and the most that a thing may be above the agent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heights_m: Option<[f32; 2]>,
    /// A faction's name, or [`Symbol::OWN`] or [`Symbol::OTHER`].
    pub faction: Option<Symbol>,
    /// A property, and what it must be.
    pub property: Option<(Symbol, Cell)>,
    /// In place of the sense's kinds.
    pub kinds: Option<Vec<usize>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub also: Option<Test>,
    /// A count stops at this many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub enough: Option<usize>,
    /// Those whose kind's conditions do not hold, sorted. A turn that has any never dozes, so no snapshot needs them.
    #[serde(skip)]
    pub veiled: Vec<u64>,
}

impl Narrowing {
    pub(super) fn texts(&self) -> impl Iterator<Item = Symbol> {
        let also = self.also.map(|(Test::Is(name, cell) | Test::Has(name, cell))| (name, cell));
        let tests = self.property.into_iter().chain(also).flat_map(|(name, cell)| [Some(name), cell.text()]);
        tests.chain([self.faction]).flatten()
    }
}

impl Look {
    pub(super) fn view(&self, own: &Body) -> Shape {
        match self.narrowing.turned_box {
            Some([along, across]) => Shape::turned_box(own.pos, own.facing, along, across),
            None => Shape::cone(own.pos, own.facing, self.range_m, self.angle_deg),
        }
    }

    /// As indices into the mind's noticed kinds.
    pub(super) fn kinds<'a>(&'a self, mind: &'a Mould) -> &'a [usize] {
        let of_sense = || self.sense.and_then(|sense| mind.senses.get(sense)).unwrap_or(&mind.every_kind);
        self.narrowing.kinds.as_ref().unwrap_or_else(of_sense)
    }

    /// The herds that it looks through, each with the index of its noticed kind, and its own.
    pub(super) fn herds<'a>(
        &'a self,
        mind: &'a Mould,
        world: &'a World,
    ) -> impl Iterator<Item = (usize, u32, &'a Herd)> {
        let kinds = self.kinds(mind);
        (0..).zip(world.herds()).filter_map(move |(index, herd)| {
            Some((mind.noticing(herd.kind).filter(|noticed| kinds.contains(noticed))?, index, herd))
        })
    }

    #[inline]
    pub(super) fn filter(&self, world: &World, own: &Body) -> Filter {
        let side = self.narrowing.faction.map_or(Side::Any, |wanted| {
            match (wanted, own.props.get(Symbol::FACTION)) {
                (Symbol::OWN, Cell::NIL) => Side::None,
                (Symbol::OWN, own) => Side::OneOf([own; 2]),
                (Symbol::OTHER, Cell::NIL) => Side::Any,
                (Symbol::OTHER, own) => Side::Not(own),
                (named, _) => {
                    // A game's factions may be numbers, which a Method writes as text.
                    let number = named.with_text(|text| {
                        text.parse::<u64>().map(Value::from).or_else(|_| text.parse::<f64>().map(Value::from))
                    });
                    let number = number.ok().and_then(|number| Cell::kept(&number, &world.texts).ok());
                    Side::OneOf([Cell::symbol(named), number.unwrap_or(Cell::symbol(named))])
                }
            }
        });
        let property = self.narrowing.property.map(|(name, wanted)| Test::Is(name, wanted));
        Filter { side, tests: [property, self.narrowing.also] }
    }

    fn is_level_with(&self, own: &Body, pos: [f32; 3]) -> bool {
        self.narrowing.heights_m.is_none_or(|[a, b]| (a.min(b)..=a.max(b)).contains(&(pos[1] - own.pos[1])))
    }

    /// Whether it picks up a body that is in its view, and that its filter admits.
    pub(super) fn takes(&self, world: &World, own: &Body, other: &Body) -> bool {
        other.id != own.id
            && (self.narrowing.veiled.is_empty() || self.narrowing.veiled.binary_search(&other.id).is_err())
            && self.is_level_with(own, other.pos)
            && (!self.line_of_sight || world.can_see(own, other.id, other.pos))
    }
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

impl<'a> Turn<'a> {
    /// Refreshes or adds a memory for the nearest things of each kind in view, and lists what it found in the
    /// exchange. Gives how many it saw, and leaves how many have gone as the result.
    pub fn look(&mut self, exchange: &mut Exchange<'_>, look: &Look) -> usize {
        let (mould, own, world) = (&*self.resolved.mould, self.body, self.world);
        let (view, kinds) = (look.view(own), look.kinds(mould));
        let (viewer, sightings) = (self.viewer(), &mut self.pending.sightings);
        sightings.clear();
        // The dead are noticed only by those who knew them, or corpses would crowd out the living.
        let notices = |body: &Body| body.is_alive(mould.life) || exchange.find(body.id).is_some();
        viewer.find(look, look.attention + 1, notices, sightings);
        if sightings.is_empty() && exchange.memories().all(|memory| entity_of(memory).is_none()) {
            // Until something comes into view, another look would change nothing.
            self.pending.watch(Watch::Count(look.clone(), 0));
            exchange.cells[at::RESULT] = Cell::number(0.0);
            return 0;
        }
        self.pending.may_doze = false;
        sightings.sort_unstable_by_key(Percept::order);

        let (known, mut seen, mut gone) = (exchange.count(), at::SEEN, at::GONE);
        // For each noticed kind, how many it has taken in, and how far off the first is that it had no attention for.
        let attended = &mut self.pending.attended;
        attended.clear();
        attended.resize(mould.noticed.len(), (0, f32::INFINITY));
        for sighting in sightings.iter() {
            let Found::At(place, kind) = sighting.found else { continue };
            let (count, horizon_m) = &mut attended[kind as usize];
            if *count == look.attention {
                *horizon_m = horizon_m.min(sighting.distance_m);
                continue;
            }
            *count += 1;
            let noticed = &mould.noticed[kind as usize];
            let Some(index) =
                exchange.find(sighting.id).or_else(|| exchange.push(blank_memory(&mould.layout)))
            else {
                continue;
            };
            let memory = exchange.memory_mut(index);
            sight(memory, own, world.at(place), noticed, mould.life);
            let dead = memory[column::ALIVE] == Cell::FALSE;
            exchange.list(&mut seen, index);
            if dead {
                exchange.list(&mut gone, index);
            }
        }
        for index in 0..known {
            let memory = &*exchange.memory_mut(index);
            let pos = read_pos(memory, column::POS);
            let would_be_noticed = |&kind: &usize| {
                Cell::symbol(mould.noticed[kind].kind) == memory[column::KIND]
                    && own.distance_m(pos) < attended[kind].1
            };
            if memory[column::AGE].float() > 0.0
                && view.contains(pos)
                && look.is_level_with(own, pos)
                && kinds.iter().any(would_be_noticed)
                && (!look.line_of_sight || world.can_see_place(own, pos))
                && entity_of(memory)
                    .and_then(|id| world.body(id))
                    .is_none_or(|it| look.filter(world, own).admits(it))
            {
                exchange.list(&mut gone, index);
            }
        }
        exchange.cells[at::RESULT] = Cell::number((gone - at::GONE) as f64);
        seen - at::SEEN
    }

    /// Remembers the source of an event in the inbox, as if it had been seen.
    pub fn reveal(&mut self, exchange: &mut Exchange<'_>, message: usize) -> Option<usize> {
        let Message::Event { event, .. } = self.agent.inbox.get(message)? else { return None };
        let source = event.source?;
        // A raid's blows must leave room for whatever the think goes on to look at.
        if exchange.count() >= limits::MEMORIES * 5 / 8 {
            exchange.find(source)?;
        }
        self.glimpse(exchange, self.world.place(source)?)
    }

    /// The source of an event in the inbox, if that is a living thing of a kind that the mind notices.
    pub fn source_of(&self, message: usize) -> Option<u64> {
        let Message::Event { event, .. } = self.agent.inbox.get(message)? else { return None };
        let (place, mould) = (self.world.place(event.source?)?, &self.resolved.mould);
        mould.noticing(self.world.kind_at(place))?;
        event.source.filter(|&id| id != self.body.id && self.world.at(place).is_alive(mould.life))
    }

    /// The memory of the Review or event of this name, made fresh.
    pub fn remember(&mut self, exchange: &mut Exchange<'_>, kind: Symbol, name: Symbol) -> Option<usize> {
        let key = [Cell::symbol(name), Cell::symbol(kind)];
        let held = exchange.memories().position(|memory| memory[column::ID..=column::KIND] == key);
        let index = held.or_else(|| exchange.push(blank_memory(&self.resolved.mould.layout)))?;
        let memory = exchange.memory_mut(index);
        memory[column::ID..=column::KIND].copy_from_slice(&key);
        memory[column::AGE..=column::DISTANCE].fill(Cell::number(0.0));
        write_pos(memory, column::POS, self.body.pos);
        Some(index)
    }

    /// The thing that a memory is of, unless that is dead or removed.
    pub fn living(&mut self, exchange: &Exchange<'_>, memory: usize) -> Option<&'a Body> {
        let body =
            self.world.body(exchange.entity(memory)?).filter(|it| it.is_alive(self.resolved.mould.life))?;
        self.pending.watch(Watch::Alive(body.id));
        Some(body)
    }

    /// A property of the thing that a memory is of, as it really is.
    pub fn truth(&self, exchange: &Exchange<'_>, memory: usize, property: Symbol) -> Cell {
        let body = exchange.entity(memory).and_then(|id| self.world.body(id));
        body.map_or(Cell::NIL, |body| body.props.get(property))
    }
}
