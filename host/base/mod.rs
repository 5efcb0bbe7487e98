//! What every layer uses: values, problems, limits and file writes.

mod error;
pub mod files;
pub mod limits;
pub mod maths;
pub mod paths;
#[allow(unsafe_code)]
mod prefetch;
mod value;
mod words;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use error::{Error, Problem, ProblemKind, Result};
pub(crate) use error::{closest, unknown};
pub use prefetch::prefetch;
pub(crate) use value::EXACT;
pub use value::{Fields, Name, Value, Values};
pub(crate) use words::{open_words, words};

/// Whether a time has come. The nanosecond keeps rounding from making 0.1 + 0.2 later than 0.3.
pub fn is_due(at_s: f64, now_s: f64) -> bool {
    at_s <= now_s + 1e-9
}

/// No lock guards anything that a panic could leave half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does work that runs scripts or walks users' data, on another stack if the game's thread has too little left.
/// Recursion through `gsub` goes 200 C calls deep before Luau stops it.
pub fn with_room<R>(work: impl FnOnce() -> R) -> R {
    const NEEDED_BYTES: usize = if cfg!(debug_assertions) { 1536 << 10 } else { 768 << 10 };
    stacker::maybe_grow(NEEDED_BYTES, 4 * NEEDED_BYTES, work)
}
