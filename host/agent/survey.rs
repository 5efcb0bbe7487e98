//! Finds what is in view, for every sense and question. Counts, surveys and deaths are answered without filling Memory.

use std::ops::ControlFlow;

use super::doze::Watch;
use super::exchange::{self as at, Exchange};
use super::senses::{Look, blank_memory, sight};
use super::{Message, Turn};
use crate::limits;
use crate::methods::mould::Mould;
use crate::spatial::Hit;
use crate::world::{Body, Cell, Place, Symbol, World};

/// Something that is in view.
#[derive(Clone, Copy)]
pub struct Percept {
    pub(super) distance_m: f32,
    pub(super) id: u64,
    pub(super) found: Found,
}

impl Percept {
    /// Nearest first. The bits of distances, which are never negative, sort as the distances do.
    pub(super) fn order(&self) -> (u32, u64) {
        (self.distance_m.to_bits(), self.id)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Found {
    /// With the index of its noticed kind.
    At(Place, u32),
    /// An index into the world's recent deaths.
    Dead(usize),
}

/// Whoever is asking.
#[derive(Clone, Copy)]
pub struct Viewer<'a> {
    pub world: &'a World,
    pub body: &'a Body,
    pub mould: &'a Mould,
}

impl<'a> Viewer<'a> {
    /// Lists what is in view and wanted, in no order. Of a crowd, it may leave out all but the `nearest`.
    /// It stops once it has found the look's `enough`.
    #[inline]
    pub(super) fn find(
        self,
        look: &Look,
        nearest: usize,
        is_wanted: impl Fn(&Body) -> bool,
        percepts: &mut Vec<Percept>,
    ) {
        let (view, filter) = (look.view(self.body), look.filter(self.world, self.body));
        let enough = look.narrowing.enough.unwrap_or(usize::MAX).max(1);
        let takes = |body: &Body| is_wanted(body) && look.takes(self.world, self.body, body);
        for (noticed, herd_index, herd) in look.herds(self.mould, self.world) {
            let percept = |hit: Hit| Percept {
                distance_m: hit.distance_m,
                id: herd.bodies[hit.key as usize].id,
                found: Found::At(Place::new(herd_index, hit.key), noticed as u32),
            };
            let first = percepts.len();
            let crowd = nearest.saturating_mul(4).saturating_add(first + 64);
            let flow = herd.visit(&view, &filter, |hit, body| {
                if takes(body) {
                    percepts.push(percept(hit));
                }
                if percepts.len() >= enough.min(crowd) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            if percepts.len() >= enough {
                return;
            } else if flow.is_break() {
                // In a crowd, it is quicker to search outwards for the few that are wanted.
                percepts.truncate(first);
                for hit in
                    herd.nearest(self.body.pos, nearest, &filter, |it| view.contains(it.pos) && takes(it))
                {
                    percepts.push(percept(hit));
                }
            }
        }
    }

    pub(super) fn each_living(self, look: &Look, percepts: &mut Vec<Percept>) {
        percepts.clear();
        self.find(look, usize::MAX, |body| body.is_alive(self.mould.life), percepts);
    }

    /// `percepts` is working space.
    pub(super) fn count(self, look: &Look, percepts: &mut Vec<Percept>) -> usize {
        self.each_living(look, percepts);
        percepts.len()
    }

    pub(super) fn survey_by_id(self, look: &Look, percepts: &mut Vec<Percept>) {
        self.each_living(look, percepts);
        percepts.sort_unstable_by_key(|percept| percept.id);
    }

    /// Those in view among the deaths after the first `known`, as they were when they died.
    pub(super) fn deaths(self, look: &'a Look, known: u64) -> impl Iterator<Item = Percept> {
        let mut view = None;
        let seen = self.world.deaths.after(known).filter(move |(_, death)| {
            death.life == self.mould.life
                && view.get_or_insert_with(|| look.view(self.body)).contains(death.body.pos)
                && self
                    .mould
                    .noticing(death.kind)
                    .is_some_and(|noticed| look.kinds(self.mould).contains(&noticed))
                && look.filter(self.world, self.body).admits(&death.body)
                && look.takes(self.world, self.body, &death.body)
        });
        seen.map(move |(index, death)| Percept {
            distance_m: self.body.distance_m(death.body.pos),
            id: death.body.id,
            found: Found::Dead(index),
        })
    }

    /// A percept's `id`, its `_serial`, its `distance_m`, or one of its properties.
    fn field(self, percept: &Percept, field: Symbol) -> Cell {
        let body = match percept.found {
            Found::At(place, _) => self.world.at(place),
            Found::Dead(index) => &self.world.deaths[index].body,
        };
        match field {
            Symbol::ID => Cell::of_id(percept.id, &self.world.texts),
            Symbol::DISTANCE => Cell::number(percept.distance_m.into()),
            // An entity of format version 1 has none, and the scripts knew it by its id.
            Symbol::SERIAL if body.serial == 0 => Cell::number(body.id as f64),
            Symbol::SERIAL => Cell::number(-f64::from(body.serial)),
            _ => body.props.get(field),
        }
    }

    pub(super) fn fields(self, percepts: &'a [Percept], fields: &'a [Symbol]) -> impl Iterator<Item = Cell> {
        percepts.iter().flat_map(move |percept| fields.iter().map(move |&field| self.field(percept, field)))
    }
}

impl<'a> Turn<'a> {
    pub(super) fn viewer(&self) -> Viewer<'a> {
        Viewer { world: self.world, body: self.body, mould: &self.resolved.mould }
    }

    /// How many living things are in view.
    pub fn count(&mut self, look: Look) -> usize {
        let count = self.viewer().count(&look, &mut self.pending.sightings);
        self.pending.watch(Watch::Count(look, count));
        count
    }

    /// Lists the living things in view, nearest first, and gives how many there are.
    pub fn survey(&mut self, look: Look) -> usize {
        let (viewer, percepts) = (self.viewer(), &mut self.pending.percepts);
        viewer.each_living(&look, percepts);
        percepts.sort_unstable_by_key(Percept::order);
        self.pending.watch(Watch::Survey { look, fields: Vec::new(), ids: Vec::new(), values: Vec::new() });
        self.pending.percepts.len()
    }

    /// Lists those in view who have died since the agent's last think.
    pub fn survey_deaths(&mut self, look: Look) -> usize {
        let viewer = self.viewer();
        self.pending.percepts.clear();
        self.pending.percepts.extend(viewer.deaths(&look, self.agent.deaths_known));
        self.pending.watch(Watch::NoDeaths(look));
        self.pending.percepts.len()
    }

    /// Lists the target of an event in the inbox, if it is still there.
    pub fn survey_target(&mut self, message: usize) -> usize {
        self.pending.percepts.clear();
        if let Some(Message::Event { event, .. }) = self.agent.inbox.get(message)
            && let Some(place) = event.target.and_then(|id| self.world.place(id))
        {
            let Body { id, pos, .. } = *self.world.at(place);
            self.pending.percepts.push(Percept {
                distance_m: self.body.distance_m(pos),
                id,
                found: Found::At(place, 0),
            });
        }
        self.pending.percepts.len()
    }

    pub fn perceive(&mut self, percept: usize, field: Symbol) -> Cell {
        let mut surveys = self.pending.doze.watches.iter_mut().rev();
        let read = surveys
            .find_map(|watch| if let Watch::Survey { fields, .. } = watch { Some(fields) } else { None });
        read.into_iter().filter(|read| !read.contains(&field)).for_each(|read| read.push(field));
        self.pending.percepts.get(percept).map_or(Cell::NIL, |percept| self.viewer().field(percept, field))
    }

    /// Makes or refreshes the memory of a living percept.
    pub fn remember_percept(&self, exchange: &mut Exchange<'_>, percept: usize) -> Option<usize> {
        let Found::At(place, _) = self.pending.percepts.get(percept)?.found else { return None };
        self.glimpse(exchange, place)
    }

    /// Remembers what is at a place, as if it had been seen. The dead are seen only by those who knew them, and the
    /// memory of one that is veiled stays as it is.
    pub(super) fn glimpse(&self, exchange: &mut Exchange<'_>, place: Place) -> Option<usize> {
        let (mould, seen) = (&self.resolved.mould, self.world.at(place));
        let noticed =
            &mould.noticed[mould.noticing(self.world.kind_at(place)).filter(|_| seen.id != self.body.id)?];
        let index = match exchange.find(seen.id) {
            known if self.pending.veils.hides(seen.id) => return known,
            None if seen.is_alive(mould.life) => exchange.push(blank_memory(&mould.layout))?,
            known => known?,
        };
        sight(exchange.memory_mut(index), self.body, seen, noticed, mould.life);
        Some(index)
    }

    /// Remembers an entity that it has been told of.
    pub fn hear_of(&self, exchange: &mut Exchange<'_>, id: u64) -> Option<usize> {
        self.glimpse(exchange, self.world.place(id)?)
    }

    /// Refreshes a memory wherever its thing is, and gives whether that is there and alive.
    pub fn follow(&mut self, exchange: &mut Exchange<'_>, memory: usize) -> bool {
        let id = exchange.entity(memory);
        id.into_iter().for_each(|id| self.pending.watch(Watch::Alive(id)));
        let place = id.and_then(|id| self.world.place(id));
        let seen = place.filter(|&place| self.glimpse(exchange, place).is_some());
        seen.is_some_and(|place| self.world.at(place).is_alive(self.resolved.mould.life))
    }

    /// As a look at everyone on the threat list, wherever they are. The dead and the removed leave the list.
    pub fn follow_threats(&mut self, exchange: &mut Exchange<'_>) -> usize {
        let mut seen = at::SEEN;
        let mut gone = at::GONE;
        let mut threats = std::mem::take(&mut self.pending.threats);
        let (world, life) = (self.world, self.resolved.mould.life);
        let living = |id| world.place(id).filter(|&place| world.at(place).is_alive(life));
        // Memory has no room for a whole raid. The greatest threats are always in it, with whoever is there already.
        let mut greatest = Vec::new();
        if threats.iter().len() > limits::MEMORIES / 2 {
            greatest.extend(threats.iter().filter(|&(id, _)| living(id).is_some()));
            greatest.sort_by(|a, b| b.1.total_cmp(&a.1));
            greatest.truncate(limits::MEMORIES / 8);
        }
        threats.retain(|id| {
            let place = living(id);
            let is_followed = || greatest.iter().any(|it| it.0 == id) || exchange.find(id).is_some();
            if place.is_some() && !greatest.is_empty() && !is_followed() {
                return true;
            }
            match place.and_then(|place| self.glimpse(exchange, place)) {
                Some(index) => exchange.list(&mut seen, index),
                None => exchange.find(id).into_iter().for_each(|index| exchange.list(&mut gone, index)),
            }
            place.is_some()
        });
        threats.iter().for_each(|(id, _)| self.pending.watch(Watch::Alive(id)));
        self.pending.threats = threats;
        exchange.cells[at::RESULT] = Cell::number((gone - at::GONE) as f64);
        seen - at::SEEN
    }
}
