//! The geometry of one rectangle of cells: which cell a position falls in.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::points::Point;

/// Up to this many points are cheaper to scan than to divide further.
pub(super) const CROWD: usize = 128;

const POINTS_PER_CELL: f64 = 1.5;

/// A cell's length in z over its width in x. The cells of a row are contiguous in memory, so a query pays for
/// each row it touches but not for each column: narrow cells trim the scan for free.
const CELL_ASPECT: f64 = 7.0;

/// Adding this leaves a small non-negative float, rounded, in the low bits. Unlike `as`, it vectorises.
const ROUNDER: f32 = (1 << 23) as f32;
const MAX_CELLS_PER_AXIS: f64 = (1 << 20) as f64;

/// The crowded cell that a finer patch divides.
#[derive(Clone, Copy, Debug)]
pub(super) struct Parent {
    pub patch: usize,
    pub cell: usize,
}

/// Cells laid over the bounding box of some points, row after row. Rows run along x.
#[derive(Clone, Debug)]
pub(super) struct Patch {
    pub min: Vec3,
    pub max: Vec3,
    pub columns: usize,
    pub rows: usize,
    /// Where this patch's cells begin in the grid's table of starts.
    pub first_cell: usize,
    /// `None` for the patch that covers every point.
    pub parent: Option<Parent>,
    /// The patches that divide this one's crowded cells, in cell order.
    pub children: Range<usize>,
    // These three are laid out x, z, x, z, to place both corners of a rectangle at once.
    corner: Vec4,
    cells_per_m: Vec4,
    last: Vec4,
}

impl Patch {
    pub fn over(points: &[Point], first_cell: usize, parent: Option<Parent>) -> Self {
        let (mut min, mut max) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
        for point in points {
            min = min.min(point.position.extend(0.0));
            max = max.max(point.position.extend(0.0));
        }
        let width_m = f64::from(max.x) - f64::from(min.x);
        let length_m = f64::from(max.z) - f64::from(min.z);
        let (columns, rows) = divide(points.len(), width_m, length_m);
        // Finite and above zero, so that placing a position never yields NaN.
        let per_m = |cells: usize, m: f64| ((cells as f64 / m) as f32).clamp(f32::MIN_POSITIVE, f32::MAX);
        let twice = |x, z| Vec4::new(x, z, x, z);
        Self {
            min: min.truncate(),
            max: max.truncate(),
            columns,
            rows,
            first_cell,
            parent,
            children: 0..0,
            corner: twice(min.x, min.z),
            cells_per_m: twice(per_m(columns, width_m), per_m(rows, length_m)),
            last: twice((columns - 1) as f32, (rows - 1) as f32),
        }
    }

    pub fn cells(&self) -> usize {
        self.columns * self.rows
    }

    /// Whether every point is on one spot. A crowd like that is stored in key order.
    #[inline]
    pub fn is_pile(&self) -> bool {
        self.min == self.max
    }

    /// The column and row nearest each of two ground positions, given as x, z, x, z.
    ///
    /// Every step is monotonic, so whatever the rounding, a point between two corners lands between their
    /// cells.
    #[inline]
    pub fn place(&self, corners: Vec4) -> [usize; 4] {
        let cells = ((corners - self.corner) * self.cells_per_m - 0.5).max(Vec4::ZERO).min(self.last);
        (cells + ROUNDER).to_array().map(|rounded| (rounded.to_bits() - ROUNDER.to_bits()) as usize)
    }

    #[inline]
    pub fn column_and_row(&self, position: Vec3) -> (usize, usize) {
        let [column, row, ..] = self.place(Vec4::new(position.x, position.z, position.x, position.z));
        (column, row)
    }

    /// Whether a ground rectangle (least x and z, then greatest) touches the patch. False if it holds a NaN.
    #[inline]
    pub fn touches(&self, area: Vec4) -> bool {
        (area.x <= self.max.x) & (area.y <= self.max.z) & (area.z >= self.min.x) & (area.w >= self.min.z)
    }

    /// A cell's width in x and length in z.
    pub fn cell_size_m(&self) -> [f64; 2] {
        [1.0 / f64::from(self.cells_per_m.x), 1.0 / f64::from(self.cells_per_m.y)]
    }
}

/// Chooses columns and rows. Their product never exceeds the number of points, whatever the extent.
fn divide(points: usize, width_m: f64, length_m: f64) -> (usize, usize) {
    if points <= CROWD / 2 || (width_m == 0.0 && length_m == 0.0) {
        return (1, 1);
    }
    let cells = points as f64 / POINTS_PER_CELL;
    let most = cells.min(MAX_CELLS_PER_AXIS);
    let rows = (cells * length_m / (width_m * CELL_ASPECT)).sqrt().clamp(1.0, most).floor();
    ((cells / rows).clamp(1.0, most) as usize, rows as usize)
}
