//! Snapshots of the latest ticks, for netcode.

use std::collections::VecDeque;

use super::{Restored, Sim, Snapshot, restore};
use crate::{Error, Problem, ProblemKind, Result};

#[derive(Default)]
pub struct Past {
    /// How many ticks it can go back.
    depth: usize,
    /// The host as it stood before each of the latest frames, oldest first.
    before: VecDeque<Snapshot>,
}

impl Past {
    pub fn new(depth: usize) -> Self {
        Self { depth, before: VecDeque::new() }
    }

    /// To be called before each frame.
    pub fn keep(&mut self, sim: &Sim) {
        if self.depth > 0 {
            let snapshot = Snapshot::of(sim);
            // That of a frame which was refused.
            self.before.pop_back_if(|last| last.tick() == snapshot.tick());
            self.before.push_back(snapshot);
            self.before.drain(..self.before.len().saturating_sub(self.depth + 1));
        }
    }

    /// The host has gone to another timeline.
    pub fn forget(&mut self) {
        self.before.clear();
    }

    /// Goes back to just before the frame that followed this tick.
    pub fn rewind(&mut self, sim: &mut Sim, tick: u64) -> Result<Restored> {
        if self.depth == 0 {
            return Err(Error::refused(
                "`rewind` needs the request `keep_ticks`, or `hotwit pipe --rollback TICKS`",
            ));
        }
        self.keep(sim);
        let held = [self.before.front(), self.before.back()].map(|it| it.map_or(0, Snapshot::tick));
        let place = self.before.iter().position(|snapshot| snapshot.tick() == tick);
        let place = place.ok_or_else(|| {
            Problem::new(format!("cannot rewind to tick {tick}; ticks {} to {} are kept", held[0], held[1]))
                .of_kind(ProblemKind::Gone)
        })?;
        restore::roll_back(sim, &self.before[place]).inspect(|_| self.before.truncate(place))
    }
}
