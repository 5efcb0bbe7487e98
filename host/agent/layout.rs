//! Carries an agent's cells from one layout to another, and closes the gaps in them.

use super::{Agent, Layout, Lists, column};
use crate::limits;
use crate::world::{Cell, Symbol};

impl Layout {
    /// Whether an agent's cells could have been laid out by this.
    pub fn fits(&self, Agent { cells, lists, .. }: &Agent) -> bool {
        let Some(rest) = cells.len().checked_sub(self.state.len()) else { return false };
        let is_whole = |(list, rows): (usize, &[Cell])| {
            self.lists.get(list).is_some_and(|(_, fields)| rows.len().is_multiple_of(fields.len()))
        };
        rest.is_multiple_of(self.columns.len())
            && rest / self.columns.len() <= limits::MEMORIES
            && lists.iter().all(is_whole)
    }

    /// Carries cells over from another layout by name. A field that is new, or is now of another type, starts afresh.
    pub fn adopt(&self, from: &Layout, agent: &mut Agent) {
        let cells = &agent.cells;
        let carry = |new: &[(Symbol, Cell)], old: &[(Symbol, Cell)], cells: &[Cell], into: &mut Vec<Cell>| {
            into.extend(new.iter().map(|&(name, start)| {
                let same = |&(held, was): &(Symbol, Cell)| {
                    held == name && was.code().is_some() == start.code().is_some()
                };
                old.iter().position(same).map_or(start, |index| cells[index])
            }));
        };
        let mut adopted =
            Vec::with_capacity(self.state.len() + from.memories(cells).len() * self.columns.len());
        carry(&self.state, &from.state, cells, &mut adopted);
        for memory in from.memories(cells) {
            carry(&self.columns, &from.columns, memory, &mut adopted);
        }
        agent.cells = adopted;

        let mut lists = Lists::default();
        for (old, rows) in agent.lists.iter().map(|(list, rows)| (&from.lists[list], rows)) {
            let Some(list) = self.lists.iter().position(|(name, _)| *name == old.0) else { continue };
            let (fields, mut adopted) = (&self.lists[list].1, Vec::new());
            let rows = rows.chunks_exact(old.1.len()).take(limits::LIST_CELLS / fields.len());
            rows.for_each(|row| carry(fields, &old.1, row, &mut adopted));
            lists.set(list, &adopted);
        }
        agent.lists = lists;
    }

    /// Closes the gaps that forgotten memories leave, and keeps the state's references pointing at the rest.
    pub fn compact(&self, Agent { cells, lists, .. }: &mut Agent) {
        let (start, width) = (self.state.len(), self.columns.len());
        if self.memories(cells).all(|memory| memory[column::KIND] != Cell::NIL) {
            return;
        }
        let mut kept = 0;
        for index in 0..self.memories(cells).len() {
            let at = start + index * width;
            let forgotten = cells[at + column::KIND] == Cell::NIL;
            if forgotten || kept != index {
                let now = if forgotten { Cell::FALSE } else { Cell::memory(kept) };
                for cell in cells[..start]
                    .iter_mut()
                    .chain(lists.cells_mut())
                    .filter(|cell| **cell == Cell::memory(index))
                {
                    *cell = now;
                }
                cells.copy_within(at..at + width, start + kept * width);
            }
            kept += usize::from(!forgotten);
        }
        cells.truncate(start + kept * width);
    }
}
