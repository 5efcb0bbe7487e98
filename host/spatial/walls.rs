//! The index of walls: a tree of ground rectangles, laid out so that walking it needs no stack.

use std::ops::Range;

use glam::Vec2;

use super::Wall;
use super::sight::Sight;
use super::tiles::Tiles;

const WALLS_PER_LEAF: usize = 4;

/// A fixed set of walls, indexed for line-of-sight tests.
#[derive(Clone, Debug, Default)]
pub struct Walls {
    given: Vec<Wall>,
    /// The finite walls, in the order of the leaves.
    sorted: Vec<Wall>,
    /// Depth first: a node's descendants follow it directly.
    nodes: Vec<Node>,
    /// Asked first, where the walls are spread evenly enough to have them.
    tiles: Option<Tiles>,
}

#[derive(Clone, Debug)]
struct Node {
    min: Vec2,
    max: Vec2,
    /// The first node that is not a descendant.
    after: usize,
    /// Empty unless this is a leaf.
    walls: Range<usize>,
}

impl Walls {
    /// Indexes `walls`, in O(n log n) time.
    pub fn new(walls: Vec<Wall>) -> Self {
        let mut sorted: Vec<Wall> = walls.iter().copied().filter(Wall::is_finite).collect();
        let mut nodes = Vec::new();
        if !sorted.is_empty() {
            add_subtree(&mut nodes, &mut sorted, 0);
        }
        let tiles = nodes.first().and_then(|root| Tiles::new(&sorted, root.min, root.max));
        Self { given: walls, sorted, nodes, tiles }
    }

    /// The walls, as they were given.
    pub fn as_slice(&self) -> &[Wall] {
        &self.given
    }

    /// Whether there are no walls.
    pub fn is_empty(&self) -> bool {
        self.given.is_empty()
    }

    /// Whether the segment from `a` to `b` meets no wall. It does not allocate, and is the same in both
    /// directions.
    ///
    /// Touching counts as meeting: a line that grazes a wall's end or top, runs along it or ends on it is
    /// blocked. A line with an end that is not finite is never clear.
    pub fn clear_line(&self, a: impl Into<[f32; 3]>, b: impl Into<[f32; 3]>) -> bool {
        let (a, b) = (a.into(), b.into());
        a.iter().chain(&b).all(|coordinate| coordinate.is_finite()) && !self.block(&Sight::new(a, b))
    }

    /// Replaces the contents of `out` with [`Walls::clear_line`] for each pair of ends, in the order given.
    pub fn clear_line_batch<End: Into<[f32; 3]>>(
        &self,
        lines: impl IntoIterator<Item = (End, End)>,
        out: &mut Vec<bool>,
    ) {
        out.clear();
        out.extend(lines.into_iter().map(|(a, b)| self.clear_line(a, b)));
    }

    fn block(&self, sight: &Sight) -> bool {
        if let Some(is_blocked) = self.tiles.as_ref().and_then(|tiles| tiles.block(sight)) {
            return is_blocked;
        }
        let mut next = 0;
        while let Some(node) = self.nodes.get(next) {
            if !sight.passes(node.min, node.max) {
                next = node.after;
            } else if self.sorted[node.walls.clone()].iter().any(|wall| sight.meets(wall)) {
                return true;
            } else {
                next += 1;
            }
        }
        false
    }
}

/// `first` is where `walls` begins in the whole sorted list.
fn add_subtree(nodes: &mut Vec<Node>, walls: &mut [Wall], first: usize) {
    let (min, max) = bounds(walls.iter().flat_map(Wall::ground));
    let index = nodes.len();
    nodes.push(Node { min, max, after: 0, walls: 0..0 });
    if walls.len() <= WALLS_PER_LEAF {
        nodes[index].walls = first..first + walls.len();
    } else {
        // By the spread of the middles, not of the ends: long parallel walls must be split across their
        // length.
        let (min, max) = bounds(walls.iter().map(middle));
        let axis = usize::from(max.y - min.y > max.x - min.x);
        let half = walls.len() / 2;
        walls.select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
        let (lower, upper) = walls.split_at_mut(half);
        add_subtree(nodes, lower, first);
        add_subtree(nodes, upper, first + half);
    }
    nodes[index].after = nodes.len();
}

fn middle(wall: &Wall) -> Vec2 {
    let [min, max] = wall.ground();
    min * 0.5 + max * 0.5
}

fn bounds(points: impl Iterator<Item = Vec2>) -> (Vec2, Vec2) {
    points.fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |(min, max), point| (min.min(point), max.max(point)))
}
