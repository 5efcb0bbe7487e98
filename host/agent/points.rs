//! The bulk arithmetic of a position query: laying out points, and measuring all of them at once.
//! What to make of the measures is up to its compiled conditions and considerations.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::Vec3;

use super::exchange as at;
use crate::world::{Cell, is_on_the_map, position_id};
use crate::{Zone, limits};

/// The columns of the exchange: the scores, one for a single reading, and the rest for a loop over all the points.
pub const SCORE: usize = 0;
pub const SINGLE: usize = 1;
pub const COLUMNS: usize = 12;

/// The cell of a column's first point.
pub const fn column_at(column: usize) -> usize {
    at::POINT_COLUMNS + column * limits::POINTS
}

#[derive(Default)]
pub struct Points {
    all: Vec<Vec3>,
    pub is_cut_short: bool,
    /// Those in the running, best first.
    ranked: Vec<usize>,
    /// Working space: the places that the points are measured against.
    pub others: Vec<Vec3>,
}

impl Points {
    pub fn clear(&mut self) {
        self.all.clear();
        self.ranked.clear();
        self.is_cut_short = false;
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn get(&self, index: usize) -> Option<Vec3> {
        self.all.get(index).copied()
    }

    /// Gives its index, unless there is no room.
    pub fn add(&mut self, pos: Vec3) -> Option<usize> {
        self.is_cut_short |= self.all.len() == limits::POINTS;
        let index = Some(self.all.len()).filter(|_| !self.is_cut_short && is_on_the_map(pos.into()))?;
        self.all.push(pos);
        Some(index)
    }

    /// `turn` is the share of a step by which the first is off +x.
    pub fn add_ring(&mut self, middle: Vec3, radius_m: f32, count: usize, turn: f32) {
        for nth in 0..count.min(limits::POINTS + 1) {
            let (sin, cos) = libm::sincosf((nth as f32 + turn) / count as f32 * TAU);
            self.add(middle + Vec3::new(cos, 0.0, sin) * radius_m);
        }
    }

    /// The rows are fixed to the world, so a point stays where it is while the middle moves.
    fn add_rows(&mut self, [least, most]: [Vec3; 2], step_m: f32, is_wanted: impl Fn(Vec3) -> bool) {
        let steps = |least: f32, most: f32| {
            let first = (least / step_m).ceil();
            (0..((most / step_m).floor() - first + 1.0).min(limits::POINTS as f32) as usize)
                .map(move |nth| (first + nth as f32) * step_m + 0.0)
        };
        for z in steps(least.z, most.z) {
            for pos in steps(least.x, most.x).map(|x| Vec3::new(x, least.y, z)).filter(|&pos| is_wanted(pos))
            {
                if self.add(pos).is_none() {
                    return;
                }
            }
        }
    }

    pub fn add_grid(&mut self, middle: Vec3, radius_m: f32, step_m: f32) {
        let reach = Vec3::new(radius_m, 0.0, radius_m);
        let is_within = |pos: Vec3| pos.distance_squared(middle) <= radius_m * radius_m;
        self.add_rows([middle - reach, middle + reach], step_m, is_within);
    }

    /// Its positions in these areas or, with none named, in all. With a step, rows on its floor instead.
    pub fn add_zone(&mut self, zone: &Zone, areas: &[String], step_m: Option<f32>) {
        if let Some((step_m, [a, b])) = step_m.zip(zone.bounds.map(|corners| corners.map(Vec3::from))) {
            return self.add_rows([a.min(b), a.max(b)], step_m, |_| true);
        }
        let wanted = zone.areas.iter().filter(|(area, _)| areas.is_empty() || areas.contains(area));
        for &pos in wanted.flat_map(|(_, positions)| positions) {
            self.add(pos.into());
        }
    }

    pub fn find(&self, pos: Vec3) -> Option<usize> {
        self.all.iter().position(|&it| it == pos)
    }

    pub fn with_id(&self, id: u64) -> Option<usize> {
        self.all.iter().position(|&it| position_id(it.into()) == id)
    }

    /// Puts every point in the running, and all of them in hand.
    pub fn open(&self, cells: &mut [Cell]) {
        cells[column_at(SCORE)..][..self.all.len()].fill(Cell::number(1.0));
        cells[at::POINT] = Cell::number(0.0);
    }

    fn in_hand(&self, cells: &[Cell]) -> Range<usize> {
        match cells[at::POINT].float() as usize {
            0 => 0..self.all.len(),
            one => (one - 1).min(self.all.len())..one.min(self.all.len()),
        }
    }

    /// Writes a measure of each point in hand into a column.
    #[inline]
    pub fn fill(&self, cells: &mut [Cell], column: usize, measure: impl Fn(Vec3) -> f32) {
        let range = self.in_hand(cells);
        let cells = &mut cells[column_at(column.min(COLUMNS - 1))..][range.clone()];
        for (cell, &pos) in cells.iter_mut().zip(&self.all[range]) {
            *cell = Cell::number(measure(pos).into());
        }
    }

    /// Sorts the best few of those that score above 0, and gives how many those are. Of equals, the nearest comes first.
    pub fn rank(&mut self, cells: &[Cell], from: Vec3, most: usize) -> usize {
        let score = |index: usize| cells[column_at(SCORE) + index].float();
        let distance = |index: usize| self.all[index].distance_squared(from);
        let order = |&a: &usize, &b: &usize| {
            score(b).total_cmp(&score(a)).then_with(|| distance(a).total_cmp(&distance(b))).then(a.cmp(&b))
        };
        let running = (0..self.all.len()).filter(|&index| score(index) > 0.0);
        self.ranked.clear();
        if most == 1 {
            self.ranked.extend(running.min_by(order));
        } else {
            self.ranked.extend(running);
            self.ranked.sort_unstable_by(order);
        }
        self.ranked.len().min(most)
    }

    pub fn ranked(&self, rank: usize) -> Option<usize> {
        self.ranked.get(rank).copied()
    }
}
