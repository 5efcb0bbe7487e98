//! Stops a script that does not end.
//!
//! An interrupt that is always on nearly doubles the cost of a think. So a thread looks in now and then, and
//! arms it only when it finds the same call still running.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::raw::Interrupt;

const LOOK_EVERY: Duration = Duration::from_millis(20);
/// A longer gap between interrupts counts as only this much. The thread was probably not running at all: a busy
/// machine, a debugger or a slow hook must not get an innocent script stopped.
const LONGEST_GAP: Duration = Duration::from_millis(2);

thread_local! {
    /// What is left of this call's budget, and when its last interrupt came.
    static BUDGET: Cell<(Duration, Option<Instant>)> = const { Cell::new((Duration::MAX, None)) };
}

pub fn start_budget(budget: Duration) {
    BUDGET.set((budget, None));
}

/// Called on each interrupt. Once true it stays true, so that `pcall` cannot swallow the stop.
pub fn is_over_budget() -> bool {
    let ((left, last), now) = (BUDGET.get(), Instant::now());
    let left = left.saturating_sub(last.map_or(Duration::ZERO, |last| (now - last).min(LONGEST_GAP)));
    BUDGET.set((left, Some(now)));
    left.is_zero()
}

pub fn ran_out() -> bool {
    BUDGET.get().0.is_zero()
}

struct Shared {
    interrupt: Interrupt,
    /// Goes up as each call starts and ends, so it is odd during one.
    calls: AtomicU64,
    armed: AtomicBool,
    closing: AtomicBool,
}

pub struct Watchdog {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Watchdog {
    pub fn new(interrupt: Interrupt) -> std::io::Result<Self> {
        let shared =
            Arc::new(Shared { interrupt, calls: 0.into(), armed: false.into(), closing: false.into() });
        let watched = shared.clone();
        let thread = thread::Builder::new().name("hotwit watchdog".into()).spawn(move || {
            let mut seen = 0;
            while !watched.closing.load(Relaxed) {
                thread::park_timeout(LOOK_EVERY);
                let calls = watched.calls.load(Relaxed);
                if calls == seen && calls % 2 == 1 {
                    watched.interrupt.arm(true);
                    watched.armed.store(true, Relaxed);
                }
                seen = calls;
            }
        })?;
        Ok(Self { shared, thread: Some(thread) })
    }

    pub fn guard<R>(&self, call: impl FnOnce() -> R) -> R {
        let Shared { calls, armed, interrupt, .. } = &*self.shared;
        // Only this thread writes the count, so it needs no locked instruction.
        let started = calls.load(Relaxed) | 1;
        calls.store(started, Relaxed);
        let result = call();
        calls.store(started + 1, Relaxed);
        if armed.load(Relaxed) {
            armed.store(false, Relaxed);
            interrupt.arm(false);
        }
        result
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.shared.closing.store(true, Relaxed);
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            // It holds nothing that a panic could have left half done.
            let _ = thread.join();
        }
    }
}
