//! Cuts the roster into batches that threads can take one at a time.

use std::slice::{Chunks, IterMut};

use indexmap::map::Slice;

use super::Harvest;
use crate::agent::Nanos;
use crate::runtime::roster::{Roster, Seat};

/// Some agents that are due, and all that their turns may write.
pub struct Batch<'a> {
    /// Indices into the whole roster.
    pub due: &'a [usize],
    /// The index of the first of `seats` and `wake`.
    pub first: usize,
    pub seats: &'a mut Slice<u64, Seat>,
    pub wake: &'a mut [Nanos],
    pub harvest: &'a mut Harvest,
}

pub struct Batches<'a> {
    due: Chunks<'a, usize>,
    harvests: IterMut<'a, Harvest>,
    first: usize,
    seats: &'a mut Slice<u64, Seat>,
    wake: &'a mut [Nanos],
}

impl<'a> Batches<'a> {
    /// `due` must be in order, and there must be a harvest for each of its chunks.
    pub fn new(roster: &'a mut Roster, due: Chunks<'a, usize>, harvests: &'a mut [Harvest]) -> Self {
        let seats = roster.seats.as_mut_slice();
        let wake = &mut roster.wake;
        Self { due, harvests: harvests.iter_mut(), first: 0, seats, wake }
    }
}

impl<'a> Iterator for Batches<'a> {
    type Item = Batch<'a>;

    fn next(&mut self) -> Option<Batch<'a>> {
        let due = self.due.next()?;
        let harvest = self.harvests.next()?;
        let first = self.first;
        self.first = due.last()? + 1;
        let (seats, wake);
        (seats, self.seats) = std::mem::take(&mut self.seats).split_at_mut(self.first - first);
        (wake, self.wake) = std::mem::take(&mut self.wake).split_at_mut(self.first - first);
        Some(Batch { due, first, seats, wake, harvest })
    }
}
