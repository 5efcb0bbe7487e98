//! Keeps one mind from holding up a tick, with a crowd of turns that are slow or have to be stopped.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::Problem;
use crate::host::faults::STRIKES;
use crate::lua::{Cause, Fault, thread_time};
use crate::world::Symbol;

/// Once a tick has lasted this long, each mind may have this much more of it in turns that are slow on the whole.
const LONG_TICK: Duration = Duration::from_secs(1);
const SLOW_TURN: Duration = Duration::from_millis(1);

/// Every thread of a tick shares one. It costs nothing until the tick has become long, or a turn has been stopped.
pub struct Pace {
    started: Instant,
    is_wary: AtomicBool,
    minds: Mutex<FxHashMap<Symbol, Spent>>,
}

#[derive(Clone, Copy, Default)]
struct Spent {
    /// Processor time.
    time: Duration,
    turns: u32,
    stops: u32,
}

impl Pace {
    pub fn new() -> Self {
        Self { started: Instant::now(), is_wary: false.into(), minds: Mutex::default() }
    }

    fn minds(&self) -> MutexGuard<'_, FxHashMap<Symbol, Spent>> {
        self.minds.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// To be called every few turns.
    pub fn look_at_clock(&self) {
        if self.started.elapsed() > LONG_TICK {
            self.is_wary.store(true, Relaxed);
        }
    }

    /// Takes a turn, unless its mind has been found too slow. Gives nothing if the mind has no strikes left.
    pub fn time(
        &self,
        mind: Symbol,
        strikes: u32,
        turn: impl FnOnce() -> Result<(), Fault>,
    ) -> Option<Result<(), Fault>> {
        let outcome =
            if self.is_wary.load(Relaxed) { self.time_warily(mind, strikes, turn)? } else { turn() };
        if outcome.as_ref().is_err_and(|fault| fault.cause != Cause::Threw) {
            self.minds().entry(mind).or_default().stops += 1;
            self.is_wary.store(true, Relaxed);
        }
        Some(outcome)
    }

    fn time_warily(
        &self,
        mind: Symbol,
        strikes: u32,
        turn: impl FnOnce() -> Result<(), Fault>,
    ) -> Option<Result<(), Fault>> {
        let spent = self.minds().get(&mind).copied().unwrap_or_default();
        if strikes + spent.stops >= STRIKES {
            return None;
        }
        if spent.time > LONG_TICK.max(SLOW_TURN * spent.turns) {
            let each_ms = (spent.time / spent.turns).as_millis();
            let message =
                format!("its agents take {each_ms} ms for each think, and were holding the game up");
            let problem = Problem::at(&format!("methods/{}/plan.lua", mind.as_str()), 1, message);
            return Some(Err(Fault { problem, cause: Cause::TookTooLong }));
        }
        let (started, outcome) = (thread_time(), turn());
        let mut minds = self.minds();
        let spent = minds.entry(mind).or_default();
        (spent.time, spent.turns) = (spent.time + (thread_time() - started), spent.turns + 1);
        Some(outcome)
    }
}
