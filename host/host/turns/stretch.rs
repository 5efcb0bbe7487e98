//! Cuts the roster into stretches that threads can take one at a time.

use std::slice::{Chunks, IterMut};

use indexmap::map::Slice;

use super::Sheet;
use crate::agent::Nanos;
use crate::host::roster::{Roster, Seat};

/// Some agents that are due, and all that their turns may write.
pub struct Stretch<'a> {
    /// Indices into the whole roster.
    pub due: &'a [usize],
    /// The index of the first of `seats` and `wake`.
    pub first: usize,
    pub seats: &'a mut Slice<u64, Seat>,
    pub wake: &'a mut [Nanos],
    pub sheet: &'a mut Sheet,
}

pub struct Stretches<'a> {
    due: Chunks<'a, usize>,
    sheets: IterMut<'a, Sheet>,
    first: usize,
    seats: &'a mut Slice<u64, Seat>,
    wake: &'a mut [Nanos],
}

impl<'a> Stretches<'a> {
    /// `due` must be in order, and there must be a sheet for each of its chunks.
    pub fn new(roster: &'a mut Roster, due: Chunks<'a, usize>, sheets: &'a mut [Sheet]) -> Self {
        let (seats, wake) = (roster.seats.as_mut_slice(), &mut roster.wake);
        Self { due, sheets: sheets.iter_mut(), first: 0, seats, wake }
    }
}

impl<'a> Iterator for Stretches<'a> {
    type Item = Stretch<'a>;

    fn next(&mut self) -> Option<Stretch<'a>> {
        let (due, sheet, first) = (self.due.next()?, self.sheets.next()?, self.first);
        self.first = due.last()? + 1;
        let (seats, wake);
        (seats, self.seats) = std::mem::take(&mut self.seats).split_at_mut(self.first - first);
        (wake, self.wake) = std::mem::take(&mut self.wake).split_at_mut(self.first - first);
        Some(Stretch { due, first, seats, wake, sheet })
    }
}
