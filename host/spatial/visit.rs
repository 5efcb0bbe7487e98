//! Finding the points in a shape.

use std::ops::{ControlFlow, Range};

use super::points::{Points, Quad, WINDOW, Window};
use super::runs::Runs;
use super::{Grid, Hit, Shape};

impl Grid {
    /// Calls `found` for each point in `shape`, without allocating.
    ///
    /// The order is unspecified, but the same whenever the same points were given in the same order.
    #[inline]
    pub fn visit(&self, shape: &Shape, mut found: impl FnMut(Hit)) {
        let Some(runs) = Runs::new(self, shape) else { return };
        let mut sieve = Sieve::new(&self.points, shape);
        for slots in runs {
            sieve.sift(slots, &mut found);
        }
        sieve.report(&mut found);
    }

    /// As [`visit`](Self::visit), until `found` breaks off.
    #[inline]
    pub fn visit_until(
        &self,
        shape: &Shape,
        mut found: impl FnMut(Hit) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        /// It looks up from its work after so many points.
        const AT_ONCE: usize = 128;
        let Some(runs) = Runs::new(self, shape) else { return ControlFlow::Continue(()) };
        let mut sieve = Sieve::new(&self.points, shape);
        let flow = std::cell::Cell::new(ControlFlow::Continue(()));
        let mut report = |hit| {
            if flow.get().is_continue() {
                flow.set(found(hit));
            }
        };
        for mut slots in runs {
            while !slots.is_empty() {
                let end = slots.end.min(slots.start + AT_ONCE);
                sieve.sift(slots.start..end, &mut report);
                flow.get()?;
                slots.start = end;
            }
        }
        sieve.report(&mut report);
        flow.get()
    }

    /// Replaces the contents of `out` with the points in `shape` whose key passes `keep`, nearest first, ties
    /// by key.
    pub fn within(&self, shape: &Shape, keep: impl FnMut(u32) -> bool, out: &mut Vec<Hit>) {
        out.clear();
        self.append_within(shape, keep, out);
    }

    pub(super) fn append_within(&self, shape: &Shape, mut keep: impl FnMut(u32) -> bool, out: &mut Vec<Hit>) {
        let first = out.len();
        self.visit(shape, |hit| {
            if keep(hit.key) {
                out.push(hit);
            }
        });
        out[first..].sort_unstable_by_key(Hit::rank);
    }
}

/// Tests whole windows of points and notes those in reach as bits, to report them together.
///
/// Whether a point is in reach is close to a coin toss, so a branch for each would be mispredicted several
/// times a query. This way a typical query has one unpredictable branch: the end of its hits.
struct Sieve<'a> {
    points: &'a Points,
    shape: &'a Shape,
    in_reach: u64,
    /// The windows noted in `in_reach`.
    windows: [&'a Window; 64 / WINDOW],
    noted: usize,
}

impl<'a> Sieve<'a> {
    #[inline(always)]
    fn new(points: &'a Points, shape: &'a Shape) -> Self {
        Self { points, shape, in_reach: 0, windows: [&[Quad::ZERO; WINDOW / 4]; 64 / WINDOW], noted: 0 }
    }

    #[inline(always)]
    fn sift(&mut self, slots: Range<usize>, found: &mut impl FnMut(Hit)) {
        let mut window = slots.start & !3;
        let mut wanted = u64::MAX << (slots.start & 3);
        while window < slots.end {
            if self.noted >= self.windows.len() {
                self.report(found);
            }
            let quads = self.points.window(window);
            let mut bits = 0;
            for (index, quad) in quads.iter().enumerate() {
                bits |= u64::from(self.shape.reaches(quad)) << (4 * index);
            }
            wanted &= (1 << (slots.end - window).min(WINDOW)) - 1;
            self.in_reach |= (bits & wanted) << (self.noted * WINDOW);
            self.windows[self.noted] = quads;
            self.noted += 1;
            window += WINDOW;
            wanted = u64::MAX;
        }
    }

    #[inline(always)]
    fn report(&mut self, found: &mut impl FnMut(Hit)) {
        while self.in_reach != 0 {
            let bit = self.in_reach.trailing_zeros() as usize;
            self.in_reach &= self.in_reach - 1;
            let point = self.windows[bit / WINDOW][bit % WINDOW / 4].get(bit % 4);
            let offset = point.position - self.shape.origin();
            if self.shape.admits(offset) {
                found(Hit { key: point.key, distance_m: offset.length() });
            }
        }
        self.noted = 0;
    }
}
