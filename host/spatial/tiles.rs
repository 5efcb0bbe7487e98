//! Walls sorted into square tiles, so that a short line of sight costs the same however large the world is.

use glam::{UVec2, Vec2};

use super::Wall;
use super::sight::Sight;

/// Past these, the tree is quicker.
const MOST_ROWS: u32 = 4;
const MOST_WALLS_IN_ROW: usize = 24;
/// A wall is kept in every tile that its ground rectangle touches. Long slanting ones would fill the memory.
const MOST_COPIES: u64 = 8;

#[derive(Clone, Debug)]
pub struct Tiles {
    min: Vec2,
    per_m: f32,
    /// The last column and row.
    last: UVec2,
    /// Row by row, where each tile's walls start, and then where the last one's end.
    starts: Vec<u32>,
    walls: Vec<Wall>,
}

impl Tiles {
    /// About one tile for each wall, over the rectangle that holds them all. The walls must be finite.
    pub fn new(walls: &[Wall], min: Vec2, max: Vec2) -> Option<Self> {
        let (size, count) = (max - min, walls.len() as f32);
        let per_m = 1.0 / (size.element_product() / count).sqrt().max(size.max_element() / count);
        let last = per_m.is_normal().then(|| (size * per_m).as_uvec2())?;
        let mut tiles = Self { min, per_m, last, starts: Vec::new(), walls: Vec::new() };
        let blocks =
            || walls.iter().map(Wall::ground).map(|[min, max]| [min, max].map(|it| tiles.tile_at(it)));
        let copies: u64 =
            blocks().map(|[first, last]| (last - first + 1).as_u64vec2().element_product()).sum();
        if copies > MOST_COPIES * walls.len() as u64 {
            return None;
        }

        let mut placed = Vec::with_capacity(copies as usize);
        for (nth, [first, last]) in blocks().enumerate() {
            for row in first.y..=last.y {
                placed.extend((first.x..=last.x).map(|column| (tiles.index(column, row), nth)));
            }
        }
        placed.sort_unstable();
        let start = |tile| placed.partition_point(|&(held, _)| held < tile) as u32;
        tiles.starts = (0..=tiles.index(last.x, last.y) + 1).map(start).collect();
        tiles.walls = placed.iter().map(|&(_, nth)| walls[nth]).collect();
        Some(tiles)
    }

    /// It never decreases along an axis, so two rectangles that touch always share a tile.
    fn tile_at(&self, point: Vec2) -> UVec2 {
        ((point - self.min) * self.per_m).as_uvec2().min(self.last)
    }

    fn index(&self, column: u32, row: u32) -> usize {
        row as usize * (self.last.x as usize + 1) + column as usize
    }

    /// Whether any wall blocks a line. Nothing, if the line is long or its ground is crowded.
    pub fn block(&self, sight: &Sight) -> Option<bool> {
        let [first, last] = [sight.min, sight.max].map(|corner| self.tile_at(corner));
        if last.y - first.y >= MOST_ROWS {
            return None;
        }
        for row in first.y..=last.y {
            let [start, end] =
                [first.x, last.x + 1].map(|column| self.starts[self.index(column, row)] as usize);
            let walls = Some(&self.walls[start..end]).filter(|walls| walls.len() <= MOST_WALLS_IN_ROW)?;
            if walls.iter().any(|wall| sight.overlaps(wall.ground()) && sight.meets(wall)) {
                return Some(true);
            }
        }
        Some(false)
    }
}
