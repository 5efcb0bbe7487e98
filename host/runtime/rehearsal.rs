//! Stops at breakpoints between two ticks, where saves are read and agents can be looked at and changed.
//!
//! While there are breakpoints, each frame is first tried on a second host. If that comes to one, the frame waits. It is
//! tried again after each verdict, save or edit, and the game's own host takes it once it gets through.

use std::time::Duration;

use super::{Host, Snapshot};
use crate::api::{Debugger, Whom};
use crate::base::lock;
use crate::{Frame, Result};

/// How often a tick that has to wait looks for a verdict.
const LOOK_EVERY: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Rehearsals {
    /// The second host, and the revision that it is of.
    double: Option<(Box<Host>, u64)>,
    /// The tick, and the number of changes, that the verdicts so far were given at.
    basis: (u64, u64),
    /// The coming frame has got through.
    pub is_clear: bool,
}

impl Host {
    /// Whether a breakpoint in [the editor](Self::serve_editor) holds this frame. [`tick`](Self::tick) waits for as long as
    /// one does, so a game that must keep its window alive asks this first. While it is true, pause the world, call
    /// [`attend_editor`](Self::attend_editor), and ask again. Once it is false, tick with the same frame.
    pub fn is_held_at(&mut self, frame: &Frame) -> bool {
        if !self.has_breakpoints() {
            self.rehearsals.double = None;
            return false;
        }
        self.reloader.adopt_saves(&mut self.sim, &mut self.crew);
        let Some((debugger, _)) = &self.sim.hooks.debugger else { return false };
        let basis = (self.sim.clock.tick, self.sim.changes);
        if std::mem::replace(&mut self.rehearsals.basis, basis) != basis {
            debugger.let_go();
            self.sim.hooks.rehearsal = None;
        } else if debugger.is_holding() {
            return true;
        }
        // The tick itself tells of a frame that is refused.
        let is_held = self.rehearse(frame).unwrap_or(false);
        if let Some(tape) = &self.sim.recorders.tape {
            lock(tape).under_way = is_held.then(|| frame.clone());
        }
        self.rehearsals.is_clear = !is_held;
        is_held
    }

    pub(crate) fn has_breakpoints(&self) -> bool {
        self.sim.hooks.debugger.is_some()
    }

    /// A tick that is being rehearsed keeps its debugger, since the verdicts are numbered by whom that asks about.
    pub(crate) fn set_debugger(&mut self, debugger: Option<(Box<dyn Debugger>, Whom)>) {
        if self.sim.hooks.rehearsal.is_none() {
            self.sim.hooks.debugger = debugger;
        }
    }

    pub(super) fn wait_at_breakpoints(&mut self, frame: &Frame) {
        while !self.rehearsals.is_clear && self.is_held_at(frame) {
            std::thread::sleep(LOOK_EVERY);
            self.attend(false);
        }
    }

    /// Gives whether it came to a stop.
    fn rehearse(&mut self, frame: &Frame) -> Result<bool> {
        let sim = &mut self.sim;
        let (double, _) =
            match self.rehearsals.double.take().filter(|(_, revision)| *revision == sim.revision) {
                Some(held) => self.rehearsals.double.insert(held),
                None => self.rehearsals.double.insert((Host::new(&sim.project, 0)?.into(), sim.revision)),
            };
        double.roll_back(&Snapshot::of(sim))?;
        sim.hooks.rehearsal.get_or_insert_default().is_under_way = true;
        std::mem::swap(&mut double.sim.hooks, &mut sim.hooks);
        double.rehearsals.is_clear = true;
        let outcome = double.tick(frame).map(drop);
        std::mem::swap(&mut double.sim.hooks, &mut sim.hooks);
        let rehearsal = sim.hooks.rehearsal.get_or_insert_default();
        rehearsal.is_under_way = false;
        let has_stopped = std::mem::take(&mut rehearsal.has_stopped);
        outcome.map(|()| has_stopped)
    }
}
