//! Many queries in one call.

use std::ops::Index;

use super::{Grid, Hit, Shape};

/// The answers to a batch of queries. Reuse one to avoid allocating.
///
/// `batch[i]` answers the i-th query given. Its hits are nearest first, ties by key.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Batch {
    hits: Vec<Hit>,
    ends: Vec<usize>,
}

impl Batch {
    /// How many queries were answered.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether no queries were answered.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The hits of one query, or `None` if there were not that many queries.
    pub fn get(&self, query: usize) -> Option<&[Hit]> {
        (query < self.len()).then(|| &self[query])
    }

    /// The hits of each query, in the order the queries were given.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Hit]> {
        (0..self.len()).map(|query| &self[query])
    }

    fn refill<Query>(
        &mut self,
        queries: impl IntoIterator<Item = Query>,
        mut answer: impl FnMut(usize, Query, &mut Vec<Hit>),
    ) {
        self.hits.clear();
        self.ends.clear();
        for (index, query) in queries.into_iter().enumerate() {
            answer(index, query, &mut self.hits);
            self.ends.push(self.hits.len());
        }
    }
}

impl Index<usize> for Batch {
    type Output = [Hit];

    fn index(&self, query: usize) -> &[Hit] {
        let start = query.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.hits[start..self.ends[query]]
    }
}

impl Grid {
    /// Replaces the contents of `out` with [`Grid::within`] for each shape.
    ///
    /// `keep` is given the query's index and the point's key.
    pub fn within_batch(
        &self,
        shapes: impl IntoIterator<Item = Shape>,
        mut keep: impl FnMut(usize, u32) -> bool,
        out: &mut Batch,
    ) {
        out.refill(shapes, |query, shape, hits| self.append_within(&shape, |key| keep(query, key), hits));
    }

    /// Replaces the contents of `out` with [`Grid::nearest`] for each centre.
    ///
    /// `keep` is given the query's index and the point's key.
    pub fn nearest_batch(
        &self,
        centers: impl IntoIterator<Item = impl Into<[f32; 3]>>,
        k: usize,
        max_m: f32,
        mut keep: impl FnMut(usize, u32) -> bool,
        out: &mut Batch,
    ) {
        out.refill(centers, |query, center, hits| {
            self.append_nearest(center.into(), k, max_m, |key| keep(query, key), hits);
        });
    }
}
