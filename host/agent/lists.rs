//! An agent's lists: the part of its state that grows and shrinks, such as timers.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Layout;
use crate::limits;
use crate::world::{Cell, Symbol};

/// The rows of every list that has any, in the order of the [`Layout`]'s lists. Each list follows one
/// cell that says which it is and how many cells it has, so an empty list takes no room.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lists(Vec<Cell>);

const HEAD_BASE: usize = limits::LIST_CELLS + 1;

impl Lists {
    /// Each list's index, and where its cells are.
    fn spans(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let mut at = 0;
        std::iter::from_fn(move || {
            let head = self.0.get(at)?.float() as usize;
            let cells = at + 1..(at + 1 + head % HEAD_BASE).min(self.0.len());
            at = cells.end;
            Some((head / HEAD_BASE, cells))
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &[Cell])> {
        self.spans().map(|(list, cells)| (list, &self.0[cells]))
    }

    pub fn get(&self, list: usize) -> &[Cell] {
        self.iter().find(|(held, _)| *held == list).map_or(&[], |(_, cells)| cells)
    }

    pub fn set(&mut self, list: usize, cells: &[Cell]) {
        let replaced = match self.spans().find(|(held, _)| *held >= list) {
            Some((held, old)) if held == list => old.start - 1..old.end,
            Some((_, later)) => later.start - 1..later.start - 1,
            None => self.0.len()..self.0.len(),
        };
        if replaced.len() == cells.len() + 1 {
            return self.0[replaced.start + 1..replaced.end].copy_from_slice(cells);
        }
        let head = (!cells.is_empty()).then(|| Cell::number((list * HEAD_BASE + cells.len()) as f64));
        self.0.reserve_exact((cells.len() + 1).saturating_sub(replaced.len()));
        self.0.splice(replaced, head.into_iter().chain(cells.iter().copied()));
    }

    /// A bit for each list that has rows.
    pub fn filled(&self) -> u32 {
        self.spans().fold(0, |bits, (list, _)| bits | 1 << list)
    }

    fn named(&self, layout: &Layout, name: &str) -> Option<(usize, &[Cell])> {
        self.iter().find(|(list, _)| layout.lists[*list].0.as_str() == name)
    }

    /// Only the list named `params`, which goes with a mind. Its references to memories stay only if those do.
    pub fn outlasting_a_swap(&self, layout: &Layout, keeps_memory: bool) -> Self {
        let mut kept = Self::default();
        self.named(layout, "params").into_iter().for_each(|(list, cells)| kept.set(list, cells));
        for cell in kept.0.iter_mut().filter(|cell| !keeps_memory && cell.as_memory().is_some()) {
            *cell = Cell::FALSE;
        }
        kept
    }

    /// One field of each row of a list, where that is text.
    fn texts<'a>(
        &'a self,
        layout: &'a Layout,
        list: &str,
        field: &'a str,
    ) -> impl Iterator<Item = Symbol> + use<'a> {
        self.named(layout, list).into_iter().flat_map(move |(list, cells)| {
            let fields = &layout.lists[list].1;
            let place = fields.iter().position(|(name, _)| name.as_str() == field);
            cells.chunks_exact(fields.len()).filter_map(move |row| row[place?].as_symbol())
        })
    }

    /// The `node` of each row of the list named `stack`: what a graph has entered and not left.
    pub fn entered<'a>(&'a self, layout: &'a Layout) -> impl Iterator<Item = Symbol> {
        self.texts(layout, "stack", "node")
    }

    /// The name and the type of each row of the list named `params`.
    pub fn params<'a>(&'a self, layout: &'a Layout) -> impl Iterator<Item = (&'static str, &'static str)> {
        let column = |field| self.texts(layout, "params", field).map(Symbol::as_str);
        column("param").zip(column("type"))
    }

    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    /// The heads are numbers, so a change to references leaves them alone.
    pub(super) fn cells_mut(&mut self) -> &mut [Cell] {
        &mut self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
