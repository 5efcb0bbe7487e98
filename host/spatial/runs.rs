//! Walking the cells under a shape, as runs of consecutive points.

use std::ops::Range;

use super::patch::{CROWD, Patch};
use super::{Grid, Shape};

/// Yields the slots of every point that might be in a shape, each once.
///
/// It climbs out of a finer patch by the patch's link to its parent. Recursion would be plainer, but would
/// pass the caller's closure to a function that cannot be inlined, which forces all it captures out of
/// registers.
pub(super) struct Runs<'a> {
    grid: &'a Grid,
    shape: &'a Shape,
    cursor: Cursor<'a>,
}

/// A position within the block of one patch's cells that lies under the shape.
struct Cursor<'a> {
    patch: &'a Patch,
    /// What is left of the current row.
    cells: Range<usize>,
    /// The block's width in cells.
    width: usize,
    /// Where the block's last row ends.
    end: usize,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    fn new(patch: &'a Patch, shape: &Shape) -> Self {
        let [first_column, first_row, last_column, last_row] = patch.place(shape.area());
        let cell = |column, row| patch.first_cell + row * patch.columns + column;
        let cells = cell(first_column, first_row)..cell(last_column + 1, first_row);
        Self { patch, width: cells.end - cells.start, cells, end: cell(last_column + 1, last_row) }
    }

    #[inline(always)]
    fn next_row(&mut self) {
        let end = self.cells.end + self.patch.columns;
        self.cells = end - self.width..end;
    }

    /// Moves forward to just after `cell`, which is in the block.
    #[inline(always)]
    fn skip_past(&mut self, cell: usize) {
        let rows = (cell - (self.cells.end - self.width)) / self.patch.columns;
        self.cells = cell + 1..self.cells.end + rows * self.patch.columns;
    }
}

impl<'a> Runs<'a> {
    /// `None` if the shape misses the whole grid.
    #[inline(always)]
    pub fn new(grid: &'a Grid, shape: &'a Shape) -> Option<Self> {
        let whole = grid.patches.first().filter(|whole| whole.touches(shape.area()))?;
        Some(Self { grid, shape, cursor: Cursor::new(whole, shape) })
    }
}

impl Iterator for Runs<'_> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        let Self { grid, shape, cursor } = self;
        while cursor.cells.end > cursor.end {
            let parent = cursor.patch.parent?;
            *cursor = Cursor::new(&grid.patches[parent.patch], shape);
            cursor.skip_past(parent.cell);
        }
        let mut slots = grid.slots(cursor.cells.clone());
        if slots.end - slots.start > CROWD {
            std::hint::cold_path();
            if let Some((cell, child)) = grid.first_child(cursor.patch, cursor.cells.clone()) {
                let before = grid.slots(cursor.cells.start..cell);
                if child.touches(shape.area()) {
                    *cursor = Cursor::new(child, shape);
                } else {
                    cursor.cells.start = cell + 1;
                }
                return Some(before);
            }
            if cursor.patch.is_pile() && !shape.contains(cursor.patch.min) {
                slots = 0..0;
            }
        }
        cursor.next_row();
        Some(slots)
    }
}
