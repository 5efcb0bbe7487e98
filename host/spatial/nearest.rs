//! Finding the nearest few points, by walking outwards until no cell can hold a better one.

use std::ops::Range;

use glam::Vec3;

use super::patch::{CROWD, Patch};
use super::{Grid, Hit};

/// Relative allowance for the `f32` rounding of distances and cell edges, so that pruning never loses a tie.
const ROUNDING: f64 = 1e-6;

impl Grid {
    /// Replaces the contents of `out` with the `k` points nearest `center` that are within `max_m` and whose
    /// key passes `keep`: nearest first, ties by key.
    ///
    /// `max_m` may be infinite. The search stops once nothing nearer can remain, so it reaches every point
    /// only when fewer than `k` pass `keep`.
    pub fn nearest(
        &self,
        center: impl Into<[f32; 3]>,
        k: usize,
        max_m: f32,
        keep: impl FnMut(u32) -> bool,
        out: &mut Vec<Hit>,
    ) {
        out.clear();
        self.append_nearest(center.into(), k, max_m, keep, out);
    }

    pub(super) fn append_nearest(
        &self,
        center: [f32; 3],
        k: usize,
        max_m: f32,
        keep: impl FnMut(u32) -> bool,
        out: &mut Vec<Hit>,
    ) {
        let center = Vec3::from(center);
        let Some(whole) = self.patches.first() else { return };
        if k > 0 && max_m >= 0.0 && center.is_finite() {
            let (first, max_squared) = (out.len(), max_m * max_m);
            let horizon_squared = horizon(max_squared);
            let mut search = Search {
                grid: self,
                center,
                k,
                max_squared,
                horizon_squared,
                cutoff: u64::MAX,
                keep,
                out,
                first,
            };
            search.patch(whole);
            out[first..].sort_unstable_by_key(Hit::rank);
            out.truncate(first.saturating_add(k));
        }
    }
}

fn horizon(squared: f32) -> f64 {
    f64::from(squared) * (1.0 + ROUNDING) + f64::from(f32::MIN_POSITIVE)
}

struct Search<'a, Keep> {
    grid: &'a Grid,
    center: Vec3,
    k: usize,
    max_squared: f32,
    /// Nothing further than this can be among the nearest.
    horizon_squared: f64,
    /// The rank a hit must beat: that of the k-th best when they were last counted.
    cutoff: u64,
    keep: Keep,
    /// Candidates are gathered here from `first` on.
    out: &'a mut Vec<Hit>,
    first: usize,
}

impl<Keep: FnMut(u32) -> bool> Search<'_, Keep> {
    fn patch(&mut self, patch: &Patch) {
        let center = self.center.as_dvec3();
        let outside = (center - center.clamp(patch.min.as_dvec3(), patch.max.as_dvec3())).abs();
        if outside.length_squared() > self.horizon_squared {
            return;
        }
        if patch.cells() == 1 {
            return self.scan(self.grid.slots(patch.first_cell..patch.first_cell + 1), patch.is_pile());
        }
        let (column, row) = patch.column_and_row(self.center);
        let [width_m, length_m] = patch.cell_size_m();
        let along =
            |home, cells, cell_m, offset_m, outside_m| Axis { home, cells, cell_m, offset_m, outside_m };
        let columns = along(column, patch.columns, width_m, center.x - f64::from(patch.min.x), outside.x);
        let rows = along(row, patch.rows, length_m, center.z - f64::from(patch.min.z), outside.z);

        rows.walk_outwards(|row, gap_z| {
            let row_squared = gap_z * gap_z + outside.y * outside.y;
            if row_squared + outside.x * outside.x > self.horizon_squared {
                return false;
            }
            self.row(patch, patch.first_cell + row * patch.columns, &columns, row_squared);
            true
        });
    }

    fn row(&mut self, patch: &Patch, row_start: usize, columns: &Axis, row_squared: f64) {
        let grid = self.grid;
        let row_slots = grid.slots(row_start..row_start + patch.columns);
        columns.walk_outwards(|column, gap_x| {
            if gap_x * gap_x + row_squared > self.horizon_squared {
                return false;
            }
            let cell = row_start + column..row_start + column + 1;
            let slots = grid.slots(cell.clone());
            let child = if slots.len() > CROWD { grid.first_child(patch, cell) } else { None };
            match child {
                Some((_, child)) => self.patch(child),
                None => self.scan(slots.clone(), false),
            }
            // Between distant clusters most cells are empty, so stop at the row's last point.
            if column < columns.home { slots.start > row_slots.start } else { slots.end < row_slots.end }
        });
    }

    fn scan(&mut self, slots: Range<usize>, is_pile: bool) {
        for slot in slots {
            let point = self.grid.points.get(slot);
            let squared = (point.position - self.center).length_squared();
            let hit = Hit { key: point.key, distance_m: squared.sqrt() };
            if squared <= self.max_squared && hit.rank() < self.cutoff {
                if (self.keep)(hit.key) {
                    self.add(hit);
                }
            } else if is_pile {
                // The rest are as far away and have later keys.
                return;
            }
        }
    }

    /// Weeding only when the candidates have doubled keeps the cost of each constant, whatever `k` is.
    fn add(&mut self, hit: Hit) {
        self.out.push(hit);
        let candidates = &mut self.out[self.first..];
        if candidates.len() == self.k || candidates.len() / 2 >= self.k {
            let (_, worst, _) = candidates.select_nth_unstable_by_key(self.k - 1, Hit::rank);
            self.cutoff = worst.rank();
            self.horizon_squared = horizon(worst.distance_m * worst.distance_m);
            self.out.truncate(self.first + self.k);
        }
    }
}

/// A patch's rows or columns, as seen from the centre of a search.
struct Axis {
    /// The one nearest the centre.
    home: usize,
    cells: usize,
    cell_m: f64,
    /// The centre's coordinate, from the patch's least corner.
    offset_m: f64,
    /// How far the centre is outside the patch.
    outside_m: f64,
}

impl Axis {
    /// Steps alternately up and down from home, giving each index and a distance that its points are no
    /// nearer than. A direction ends when `step` returns false.
    #[inline]
    fn walk_outwards(&self, mut step: impl FnMut(usize, f64) -> bool) {
        let edge_m = |index: usize| index as f64 * self.cell_m - self.offset_m;
        let slack_m = self.cells as f64 * self.cell_m * ROUNDING;
        let at_least = |gap_m: f64| (gap_m - slack_m).max(self.outside_m);
        let (mut up, mut down) = (step(self.home, self.outside_m), true);
        let mut steps = 1;
        while up || down {
            let above = self.home + steps;
            up = up && above < self.cells && step(above, at_least(edge_m(above)));
            down = down
                && steps <= self.home
                && step(self.home - steps, at_least(-edge_m(self.home - steps + 1)));
            steps += 1;
        }
    }
}
