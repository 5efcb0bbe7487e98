//! The pipe's snapshots in memory, for netcode.

use std::collections::VecDeque;

use crate::{Error, Host, Restored, Result, Snapshot};

pub struct Rollback {
    /// How many ticks it can go back.
    depth: usize,
    /// The host as it stood before each of the latest frames, oldest first.
    before: VecDeque<Snapshot>,
}

impl Rollback {
    pub fn new(depth: usize) -> Self {
        Self { depth, before: VecDeque::new() }
    }

    /// To be called before each frame.
    pub fn keep(&mut self, host: &Host) {
        if self.depth > 0 {
            let snapshot = host.snapshot();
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
    pub fn rewind(&mut self, host: &mut Host, tick: u64) -> Result<Restored> {
        if self.depth == 0 {
            return Err(Error::refused("`rewind` needs `hotwit pipe --rollback TICKS`"));
        }
        self.keep(host);
        let held = [self.before.front(), self.before.back()].map(|it| it.map_or(0, Snapshot::tick));
        let place = self.before.iter().position(|snapshot| snapshot.tick() == tick);
        let place = place.ok_or_else(|| {
            Error::refused(format!("cannot rewind to tick {tick}; ticks {} to {} are kept", held[0], held[1]))
        })?;
        host.roll_back(&self.before[place]).inspect(|_| self.before.truncate(place))
    }
}
