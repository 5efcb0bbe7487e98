//! The index of points, and how it is built.

use std::ops::Range;

use glam::Vec3;

use super::patch::{CROWD, Parent, Patch};
use super::points::{Point, Points};

/// Bounds memory and recursion. Each level divides a single cell of the last, so real worlds need two or
/// three.
const MAX_DEPTH: usize = 12;

/// An index of keyed points, cheap enough to rebuild on every tick.
///
/// Points are counting-sorted into cells sized from their density. A crowded cell gets a finer grid of its
/// own, so distant clusters and outliers do not slow the rest. Height is not indexed: points stacked above
/// one spot are scanned one by one.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    len: usize,
    pub(super) points: Points,
    /// The first covers every point. Empty when there are no points.
    pub(super) patches: Vec<Patch>,
    /// For each patch, the slot of each cell's first point, then the slot after its last point.
    pub(super) starts: Vec<u32>,
    // Working space, kept for its allocation.
    unsorted: Vec<Point>,
    cell_of: Vec<u32>,
}

impl Grid {
    /// Replaces the contents with these keys and positions, reusing the allocations.
    ///
    /// A position that is not finite is left out. Keys need not be distinct.
    ///
    /// # Panics
    ///
    /// If there are more than `u32::MAX` points.
    pub fn rebuild(&mut self, points: impl IntoIterator<Item = (u32, [f32; 3])>) {
        self.unsorted.clear();
        let points = points.into_iter().map(|(key, position)| Point { position: Vec3::from(position), key });
        self.unsorted.extend(points);
        self.index();
    }

    /// How many points are indexed.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether no points are indexed.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The slots of the points in a run of cells.
    #[inline]
    pub(super) fn slots(&self, cells: Range<usize>) -> Range<usize> {
        self.starts[cells.start] as usize..self.starts[cells.end] as usize
    }

    /// The first of a run of `patch`'s cells to have a finer patch, and that patch.
    pub(super) fn first_child(&self, patch: &Patch, cells: Range<usize>) -> Option<(usize, &Patch)> {
        let children = &self.patches[patch.children.clone()];
        let earlier = |child: &Patch| child.parent.is_some_and(|parent| parent.cell < cells.start);
        let child = children.get(children.partition_point(earlier))?;
        let cell = child.parent?.cell;
        (cell < cells.end).then_some((cell, child))
    }

    fn index(&mut self) {
        self.unsorted.retain(|point| point.position.is_finite());
        assert!(u32::try_from(self.unsorted.len()).is_ok(), "a grid holds at most {} points", u32::MAX);
        self.len = self.unsorted.len();
        self.patches.clear();
        self.starts.clear();
        if self.len > 0 {
            self.points.resize(self.len);
            self.add_patch(0, None);
            self.divide_crowds(0, 1);
        }
    }

    /// Sorts `unsorted` into the slots from `first_slot`, under a new patch.
    fn add_patch(&mut self, first_slot: usize, parent: Option<Parent>) {
        let patch = Patch::over(&self.unsorted, self.starts.len(), parent);
        if patch.cells() > 1 {
            self.counting_sort(&patch, first_slot);
        } else {
            if patch.is_pile() {
                self.unsorted.sort_unstable_by_key(|point| point.key);
            }
            for (slot, &point) in (first_slot..).zip(&self.unsorted) {
                self.points.set(slot, point);
            }
            self.starts.extend([first_slot as u32, (first_slot + self.unsorted.len()) as u32]);
        }
        self.patches.push(patch);
    }

    fn counting_sort(&mut self, patch: &Patch, first_slot: usize) {
        self.cell_of.clear();
        self.cell_of.extend(self.unsorted.iter().map(|point| {
            let (column, row) = patch.column_and_row(point.position);
            (row * patch.columns + column) as u32
        }));

        self.starts.resize(patch.first_cell + patch.cells() + 1, 0);
        let starts = &mut self.starts[patch.first_cell..];
        for &cell in &self.cell_of {
            starts[cell as usize] += 1;
        }
        let mut end = first_slot as u32;
        for start in starts.iter_mut() {
            end += *start;
            *start = end;
        }
        // Filling each cell from its end walks the entry back to the cell's start.
        for (&point, &cell) in self.unsorted.iter().zip(&self.cell_of).rev() {
            starts[cell as usize] -= 1;
            self.points.set(starts[cell as usize] as usize, point);
        }
    }

    fn divide_crowds(&mut self, parent: usize, depth: usize) {
        let (first_cell, cells) = (self.patches[parent].first_cell, self.patches[parent].cells());
        if cells == 1 || depth == MAX_DEPTH {
            return;
        }
        let first_child = self.patches.len();
        let (mut cell, end) = (first_cell, first_cell + cells);
        let crowded = |bounds: &[u32]| (bounds[1] - bounds[0]) as usize > CROWD;
        while let Some(skipped) = self.starts[cell..=end].windows(2).position(crowded) {
            cell += skipped;
            let slots = self.slots(cell..cell + 1);
            self.unsorted.clear();
            self.unsorted.extend(slots.clone().map(|slot| self.points.get(slot)));
            self.add_patch(slots.start, Some(Parent { patch: parent, cell }));
            cell += 1;
        }
        let children = first_child..self.patches.len();
        self.patches[parent].children = children.clone();
        for child in children {
            self.divide_crowds(child, depth + 1);
        }
    }
}
