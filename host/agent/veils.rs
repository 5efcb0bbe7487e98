//! Lets the scripts test things as they really are, without remembering them.
//!
//! Each is put into Memory for a moment, where compiled conditions can read it, and is then taken out again.

use rustc_hash::FxHashSet;

use super::exchange::{self as at, Exchange};
use super::senses::{blank_memory, sight};
use super::survey::{Found, Percept};
use super::{Look, Turn, column};
use crate::world::{Cell, Place, Symbol};

#[derive(Default)]
pub struct Veils {
    /// Those that are about to be tested.
    listed: Vec<Place>,
    tested: FxHashSet<u64>,
    /// Those that may not be noticed in this turn.
    hidden: Vec<u64>,
    /// The memory that is being peeked through, and its cells as they were. A new one had none.
    peeked: usize,
    before: Vec<Cell>,
}

/// What becomes of a thing that has been peeked at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Leave,
    Veil,
    Remember,
}

impl Veils {
    pub(super) fn clear(&mut self) {
        if !self.tested.is_empty() {
            self.tested.clear();
            self.hidden.clear();
        }
    }

    pub(super) fn hides(&self, id: u64) -> bool {
        self.hidden.contains(&id)
    }
}

impl Turn<'_> {
    /// The ids that a look must pass over, sorted.
    pub fn veiled(&mut self) -> Vec<u64> {
        self.pending.veils.hidden.sort_unstable();
        self.pending.veils.hidden.clone()
    }

    /// Lists those of these entities whose kinds have conditions that this turn has yet to test. Gives how many.
    pub fn list_untested(&mut self, ids: impl IntoIterator<Item = u64>) -> usize {
        let (world, mould) = (self.world, &self.resolved.mould);
        let Veils { listed, tested, .. } = &mut self.pending.veils;
        listed.clear();
        for (id, place) in ids.into_iter().filter_map(|id| Some((id, world.place(id)?))) {
            // Whether one is veiled may change with no word to the agent.
            self.pending.may_doze = false;
            let is_veiled =
                mould.noticing(world.kind_at(place)).is_some_and(|it| mould.noticed[it].is_veiled);
            if is_veiled && id != self.body.id && world.at(place).is_alive(mould.life) && tested.insert(id) {
                listed.push(place);
            }
        }
        listed.len()
    }

    fn in_view(&mut self, look: &Look) -> Vec<Percept> {
        let mut percepts = Vec::new();
        self.viewer().each_living(look, &mut percepts);
        percepts.sort_unstable_by_key(Percept::order);
        percepts
    }

    /// As [`list_untested`](Self::list_untested), of those in view.
    pub fn list_untested_in_view(&mut self, look: &Look) -> usize {
        let percepts = self.in_view(look);
        self.list_untested(percepts.iter().map(|percept| percept.id))
    }

    /// Lists all that are in view, nearest first.
    pub fn list_all(&mut self, look: &Look) -> usize {
        let places = self.in_view(look).into_iter().filter_map(|percept| match percept.found {
            Found::At(place, _) => Some(place),
            Found::Dead(_) => None,
        });
        self.pending.veils.listed = places.collect();
        self.pending.veils.listed.len()
    }

    /// Shows one of those listed as a memory. Its age is that of any memory that the agent has of it, or else endless.
    /// If there is no room for it, it is veiled.
    pub fn peek(&mut self, exchange: &mut Exchange<'_>, nth: usize) -> Option<usize> {
        let (mould, veils) = (&self.resolved.mould, &mut self.pending.veils);
        let place = *veils.listed.get(nth)?;
        let (seen, noticed) = (self.world.at(place), mould.noticing(self.world.kind_at(place))?);
        let known = exchange.find(seen.id);
        let Some(index) = known.or_else(|| exchange.push(blank_memory(&mould.layout))) else {
            veils.tested.insert(seen.id);
            veils.hidden.push(seen.id);
            return None;
        };
        let memory = exchange.memory_mut(index);
        veils.peeked = index;
        veils.before.clear();
        veils.before.extend(known.into_iter().flat_map(|_| memory.iter().copied()));
        sight(memory, self.body, seen, &mould.noticed[noticed], mould.life);
        memory[column::AGE] = veils.before.get(column::AGE).copied().unwrap_or(Cell::number(f64::INFINITY));
        Some(index)
    }

    /// To be called after each [`peek`](Self::peek) that has given a memory.
    pub fn end_peek(&mut self, exchange: &mut Exchange<'_>, verdict: Verdict) {
        let Veils { hidden, peeked, before, .. } = &mut self.pending.veils;
        let memory = exchange.memory_mut(*peeked);
        hidden.extend((verdict == Verdict::Veil).then(|| memory[column::ID].id()));
        if !before.is_empty() {
            memory.copy_from_slice(before);
        } else if verdict == Verdict::Remember {
            memory[column::AGE] = Cell::number(0.0);
        } else {
            memory.fill(Cell::number(0.0));
            exchange.cells[at::MEMORY_COUNT] = Cell::number(*peeked as f64);
        }
    }

    /// A number that changes whenever one of a noticed kind comes or goes, or the Methods do.
    pub fn census(&mut self, kind: Symbol) -> u32 {
        self.stay_awake();
        let mould = &self.resolved.mould;
        let is_of_it = |of| mould.noticing(of).is_some_and(|it| mould.noticed[it].kind == kind);
        let herds = self.world.herds().iter().filter(|herd| is_of_it(herd.kind));
        let digest = herds.fold(mould.key, |digest, herd| {
            let last = herd.bodies.last().map_or(0, |body| body.serial);
            let parts = [herd.bodies.len() as u32, last].map(u32::to_le_bytes);
            xxhash_rust::xxh3::xxh3_64_with_seed(parts.as_flattened(), digest)
        });
        digest as u32
    }
}
