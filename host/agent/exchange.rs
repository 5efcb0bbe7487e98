//! The cells through which one agent is shown to the scripts.
//!
//! The scripts work on this copy, and it is taken back only when the turn has run to its end. That is why a
//! stopped turn commits nothing, and why a VM can be replaced between any two turns.

use super::column;
use crate::limits;
use crate::world::{Cell, Symbol};

macro_rules! cells {
    ($($(#[$doc:meta])* $name:ident = $index:expr;)*) => {
        $($(#[$doc])* pub const $name: usize = $index;)*
        /// The same, for the Lua side.
        pub const NAMED: &[(&str, usize)] = &[$((stringify!($name), $name)),*];
    };
}

cells! {
    NOW = 0;
    /// The time since the agent last thought.
    DT = 1;
    /// The sum of the [`flag`]s that hold.
    FLAGS = 2;
    MEMORY_COUNT = 3;
    PLAN = 4;
    ACT = 5;
    POS = 6;
    FACING = 9;
    HOME = 12;
    /// Where a host function leaves an answer that is not a number.
    RESULT = 15;
    /// A bit for each list that has rows.
    FILLED_LISTS = 16;
    /// How many thinks the agent has dozed through.
    DOZED = 17;
    /// Until when nothing that the turn has read will change unannounced.
    STEADY_UNTIL = 18;
    /// Which of a query's points is in hand, from 1. At 0 all of them are.
    POINT = 19;
    /// One message, on its way in.
    MESSAGE = 20;
    STATE = MESSAGE + MESSAGE_CELLS;
    FACTS = STATE + limits::STATE_FIELDS;
    /// The memories that the last look refreshed, and those that it showed to be false. Each is a place, from 1.
    SEEN = FACTS + limits::FACTS;
    GONE = SEEN + limits::MEMORIES;
    /// One list, on its way in or out.
    ROWS = GONE + 2 * limits::MEMORIES;
    /// A number for each point: its score, and then whatever inputs have been worked out.
    POINT_COLUMNS = ROWS + limits::LIST_CELLS;
    MEMORIES = POINT_COLUMNS + super::points::COLUMNS * limits::POINTS;
}

pub const MESSAGE_CELLS: usize = 14;
pub const SIZE: usize = MEMORIES + limits::MEMORIES * limits::MEMORY_FIELDS;

pub mod flag {
    pub const THINK_DUE: u32 = 1;
    pub const ALIVE: u32 = 2;
    pub const WATCHED: u32 = 4;
    /// Someone wants its trace records, though maybe not the reasons.
    pub const NOTED: u32 = 8;
    pub const HAS_MESSAGES: u32 = 16;
    pub const HAS_LEARNED: u32 = 32;
    pub const HOOKED: u32 = 64;
    /// It has had a turn since it last thought.
    pub const HAS_NEWS: u32 = 128;
    /// It notices some kind only while conditions hold.
    pub const HAS_VEILS: u32 = 256;
}

#[inline]
pub fn read_pos(cells: &[Cell], at: usize) -> [f32; 3] {
    let cells = &cells[at..at + 3];
    [cells[0].float() as f32, cells[1].float() as f32, cells[2].float() as f32]
}

#[inline]
pub fn write_pos(cells: &mut [Cell], at: usize, [x, y, z]: [f32; 3]) {
    cells[at..at + 3].copy_from_slice(&[
        Cell::number(x.into()),
        Cell::number(y.into()),
        Cell::number(z.into()),
    ]);
}

/// The entity that a memory is of. Reviews, events, counts and forgotten memories are of none.
pub fn entity_of(memory: &[Cell]) -> Option<u64> {
    memory[column::KIND].as_symbol().is_some_and(Symbol::is_thing).then(|| memory[column::ID].id())
}

/// The exchange, and the width of the memories that are in it now.
pub struct Exchange<'a> {
    pub cells: &'a mut [Cell],
    pub width: usize,
}

impl Exchange<'_> {
    pub fn count(&self) -> usize {
        (self.cells[MEMORY_COUNT].float() as u32 as usize).min(limits::MEMORIES)
    }

    pub fn memories(&self) -> std::slice::ChunksExact<'_, Cell> {
        self.cells[MEMORIES..][..self.count() * self.width].chunks_exact(self.width)
    }

    pub fn memory_mut(&mut self, index: usize) -> &mut [Cell] {
        &mut self.cells[MEMORIES + index * self.width..][..self.width]
    }

    pub fn entity(&self, index: usize) -> Option<u64> {
        self.memories().nth(index).and_then(entity_of)
    }

    #[inline]
    pub fn find(&self, id: u64) -> Option<usize> {
        let memory = |index: usize| &self.cells[MEMORIES + index * self.width..];
        (0..self.count())
            .find(|&index| memory(index)[column::ID].id() == id && entity_of(memory(index)).is_some())
    }

    /// Adds a memory to a list of places that ends at `end`.
    pub fn list(&mut self, end: &mut usize, index: usize) {
        self.cells[*end] = Cell::from_id(index as u64 + 1);
        *end += 1;
    }

    /// Lists the things with the highest salience from [`SEEN`] on, and gives how many there are.
    pub fn most_salient(&mut self, wanted: usize) -> usize {
        let (count, width) = (self.count(), self.width);
        let (lists, memories) = self.cells.split_at_mut(MEMORIES);
        let memory = |place: Cell| &memories[(place.id() as usize - 1) * width..];
        let salience = |place: Cell| memory(place)[column::SALIENCE].float();
        let mut held = 0;
        for place in (1..=count as u64).map(Cell::from_id) {
            if salience(place) > f64::NEG_INFINITY && entity_of(memory(place)).is_some() {
                lists[SEEN + held] = place;
                held += 1;
            }
        }
        lists[SEEN..][..held].sort_by(|&a, &b| (salience(b) + 0.0).total_cmp(&(salience(a) + 0.0)));
        held.min(wanted)
    }

    /// Lists the memories that are older than this from [`SEEN`] on, and gives how many there are.
    pub fn older_than(&mut self, age_s: f64) -> usize {
        let mut found = 0;
        for index in 0..self.count() {
            let memory = &self.cells[MEMORIES + index * self.width..];
            if memory[column::AGE].float() > age_s && memory[column::KIND] != Cell::NIL {
                self.cells[SEEN + found] = Cell::from_id(index as u64 + 1);
                found += 1;
            }
        }
        found
    }

    /// Adds a memory with these starting cells, unless there is no room.
    pub fn push(&mut self, start: impl Iterator<Item = Cell>) -> Option<usize> {
        let index = Some(self.count()).filter(|&count| count < limits::MEMORIES)?;
        self.memory_mut(index).iter_mut().zip(start).for_each(|(cell, start)| *cell = start);
        self.cells[MEMORY_COUNT] = Cell::number(index as f64 + 1.0);
        Some(index)
    }
}
