//! Stops a script whose time goes where the [meter](super::meter) cannot count it, such as in matching a pattern.
//!
//! An interrupt that is always on nearly doubles the cost of a think. So a thread looks in now and then, and
//! arms it only when it finds the same call still running. It fires once, so a long turn runs at full speed.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::raw::Interrupt;

const LOOK_EVERY: Duration = Duration::from_millis(20);
/// For a profile, it arms the interrupt this often, whichever call is running.
const SAMPLE_EVERY: Duration = Duration::from_micros(100);
/// What a call to the game's hooks counts as, however long they take.
const HOOK_FEE: Duration = Duration::from_micros(10);

/// It is processor time: a busy machine or a debugger must not get an innocent script stopped.
#[derive(Clone, Copy)]
struct Budget {
    left: Duration,
    /// The thread's time as it was last read. Nothing, until the watchdog has noticed the call.
    read_at: Option<Duration>,
}

thread_local! {
    static BUDGET: Cell<Budget> = const { Cell::new(Budget { left: Duration::MAX, read_at: None }) };
}

/// The processor time that this thread has had.
pub fn thread_time() -> Duration {
    cpu_time::ThreadTime::now().as_duration()
}

pub fn start_budget(left: Duration) {
    BUDGET.set(Budget { left, read_at: None });
}

fn charge() {
    let Budget { left, read_at } = BUDGET.get();
    let used = thread_time();
    let left = left.saturating_sub(read_at.map_or(Duration::ZERO, |before| used.saturating_sub(before)));
    BUDGET.set(Budget { left, read_at: Some(used) });
}

/// Called on each interrupt. Once true it stays true, so that `pcall` cannot swallow the stop.
pub fn is_over_budget() -> bool {
    charge();
    ran_out()
}

pub fn ran_out() -> bool {
    BUDGET.get().left.is_zero()
}

/// Does something that may call the game's hooks, whose time is not the script's.
pub fn aside<R>(work: impl FnOnce() -> R) -> R {
    if BUDGET.get().read_at.is_none() {
        return work();
    }
    charge();
    let left = BUDGET.get().left;
    let result = work();
    start_budget(left.saturating_sub(HOOK_FEE));
    result
}

struct Shared {
    interrupt: Interrupt,
    /// Goes up as each call starts and ends, so it is odd during one.
    calls: AtomicU64,
    armed: AtomicBool,
    sampling: AtomicBool,
    closing: AtomicBool,
}

pub struct Watchdog {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Watchdog {
    pub fn new(interrupt: Interrupt) -> std::io::Result<Self> {
        let shared = Arc::new(Shared {
            interrupt,
            calls: 0.into(),
            armed: false.into(),
            sampling: false.into(),
            closing: false.into(),
        });
        let watched = shared.clone();
        let thread = thread::Builder::new().name("hotwit watchdog".into()).spawn(move || {
            let mut seen = 0;
            while !watched.closing.load(Relaxed) {
                let sampling = watched.sampling.load(Relaxed);
                // Windows rounds a park up to 15 ms, and has a fine timer for a sleep.
                if sampling {
                    thread::sleep(SAMPLE_EVERY)
                } else {
                    thread::park_timeout(LOOK_EVERY)
                }
                let calls = watched.calls.load(Relaxed);
                if (calls == seen || sampling) && calls % 2 == 1 {
                    watched.interrupt.arm(true);
                    watched.armed.store(true, Relaxed);
                }
                seen = calls;
            }
        })?;
        Ok(Self { shared, thread: Some(thread) })
    }

    pub fn set_sampling(&self, on: bool) {
        self.shared.sampling.store(on, Relaxed);
        for thread in self.thread.iter() {
            thread.thread().unpark();
        }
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
