//! The minds whose turns have been dear to try on this tick. The rest of their agents go straight to the line.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::base::lock;
use crate::sandbox::thread_time;
use crate::world::Symbol;
use crate::{Problem, ProblemKind};

/// A short turn's steps take far less than this, unless the script spends them on having the host search the world.
const SLOW_TRY: Duration = Duration::from_millis(1);
/// The processor time beyond that which a mind may waste on tries that come to nothing.
const MOST_WASTED: Duration = Duration::from_millis(250);

/// Every thread of a tick shares one. It costs nothing until a turn has proved long.
#[derive(Default)]
pub struct Trouble {
    is_wary: AtomicBool,
    wasted: Mutex<FxHashMap<Symbol, Duration>>,
}

impl Trouble {
    fn wasted(&self) -> MutexGuard<'_, FxHashMap<Symbol, Duration>> {
        lock(&self.wasted)
    }

    /// Tries a short turn, unless its mind is in trouble.
    pub fn attempt(
        &self,
        mind: Symbol,
        turn: impl FnOnce() -> Result<(), Problem>,
    ) -> Option<Result<(), Problem>> {
        let mut started = None;
        if self.is_wary.load(Relaxed) {
            match self.wasted().get(&mind) {
                Some(&wasted) if wasted >= MOST_WASTED => return None,
                known => started = known.map(|_| thread_time()),
            }
        }
        let outcome = turn();
        let waste = match outcome.as_ref().map_err(|fault| fault.kind) {
            Ok(()) | Err(ProblemKind::ScriptFailed) => return Some(outcome),
            Err(ProblemKind::OutOfSteps) => {
                started.map_or(Duration::ZERO, |at| (thread_time() - at).saturating_sub(SLOW_TRY))
            }
            Err(_) => MOST_WASTED,
        };
        *self.wasted().entry(mind).or_default() += waste;
        self.is_wary.store(true, Relaxed);
        Some(outcome)
    }
}
