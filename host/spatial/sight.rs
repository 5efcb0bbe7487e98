//! Whether one line of sight meets one wall.

use glam::{DVec3, Vec2, Vec3};

use super::Wall;

/// A segment in `f64`, where differences and products of nearby `f32` coordinates lose next to nothing.
#[derive(Clone, Copy)]
struct Segment {
    from: DVec3,
    to: DVec3,
}

impl Segment {
    fn new(from: [f32; 3], to: [f32; 3]) -> Self {
        Self { from: Vec3::from(from).as_dvec3(), to: Vec3::from(to).as_dvec3() }
    }

    /// Seen from above, positive on one side of the segment's line, negative on the other and zero on it.
    #[inline]
    fn side(&self, x: f64, z: f64) -> f64 {
        (self.to.x - self.from.x) * (z - self.from.z) - (self.to.z - self.from.z) * (x - self.from.x)
    }

    fn sides_of(&self, other: &Self) -> [f64; 2] {
        [other.from, other.to].map(|end| self.side(end.x, end.z))
    }

    fn y_at(&self, fraction: f64) -> f64 {
        self.from.y + (self.to.y - self.from.y) * fraction
    }

    fn span(&self, axis: usize) -> [f64; 2] {
        [self.from[axis].min(self.to[axis]), self.from[axis].max(self.to[axis])]
    }

    /// The least and greatest y at a ground coordinate. They differ only for a vertical segment.
    fn heights(&self, axis: usize, coordinate: f64) -> [f64; 2] {
        let run = self.to[axis] - self.from[axis];
        if run == 0.0 { self.span(1) } else { [self.y_at((coordinate - self.from[axis]) / run); 2] }
    }
}

pub(super) struct Sight {
    line: Segment,
    pub min: Vec2,
    pub max: Vec2,
}

impl Sight {
    pub fn new(a: [f32; 3], b: [f32; 3]) -> Self {
        // One order for both directions, so that rounding cannot let a see b while b cannot see a.
        let line = if a <= b { Segment::new(a, b) } else { Segment::new(b, a) };
        let (a, b) = (Vec2::new(a[0], a[2]), Vec2::new(b[0], b[2]));
        Self { line, min: a.min(b), max: a.max(b) }
    }

    /// Whether its own ground rectangle touches another.
    #[inline]
    pub fn overlaps(&self, [min, max]: [Vec2; 2]) -> bool {
        (self.min.cmple(max) & self.max.cmpge(min)).all()
    }

    /// Whether the line passes over a ground rectangle. It uses the same arithmetic as the test of a wall's
    /// ends, so it never rules out a wall that would block.
    #[inline]
    pub fn passes(&self, min: Vec2, max: Vec2) -> bool {
        if !self.overlaps([min, max]) {
            return false;
        }
        let run = self.line.to - self.line.from;
        let (x_low, x_high) = if run.z >= 0.0 { (max.x, min.x) } else { (min.x, max.x) };
        let (z_low, z_high) = if run.x >= 0.0 { (min.y, max.y) } else { (max.y, min.y) };
        self.line.side(x_low.into(), z_low.into()) <= 0.0
            && self.line.side(x_high.into(), z_high.into()) >= 0.0
    }

    pub fn meets(&self, wall: &Wall) -> bool {
        let foot = Segment::new(wall.from, wall.to);
        // An end that two walls share gets the same side in both tests, so no line slips between them.
        let wall_ends = self.line.sides_of(&foot);
        if !straddles(wall_ends) {
            return false;
        }
        let line_ends = foot.sides_of(&self.line);
        if !straddles(line_ends) {
            return false;
        }
        let above_foot = if wall_ends[0] == wall_ends[1] || line_ends[0] == line_ends[1] {
            self.along(&foot)
        } else {
            let crossing = |[from, to]: [f64; 2]| from / (from - to);
            Some([self.line.y_at(crossing(line_ends)) - foot.y_at(crossing(wall_ends)); 2])
        };
        above_foot.is_some_and(|[least, greatest]| {
            wall.height_m.is_none_or(|height_m| least.max(0.0) <= greatest.min(height_m.into()))
        })
    }

    /// For a line in the wall's own plane: its least and greatest height above the foot, where they overlap.
    fn along(&self, foot: &Segment) -> Option<[f64; 2]> {
        let spread = (self.line.to - self.line.from).abs() + (foot.to - foot.from).abs();
        let spread = spread + (foot.from - self.line.from).abs();
        let axis = if spread.x >= spread.z { 0 } else { 2 };
        let (line_span, foot_span) = (self.line.span(axis), foot.span(axis));
        let overlap = [line_span[0].max(foot_span[0]), line_span[1].min(foot_span[1])];
        (overlap[0] <= overlap[1]).then(|| {
            let [start, end] = overlap.map(|coordinate| {
                let (line, foot) = (self.line.heights(axis, coordinate), foot.heights(axis, coordinate));
                [line[0] - foot[1], line[1] - foot[0]]
            });
            [start[0].min(end[0]), start[1].max(end[1])]
        })
    }
}

fn straddles([from, to]: [f64; 2]) -> bool {
    from.min(to) <= 0.0 && from.max(to) >= 0.0
}
