//! The Lua bridge. mlua's types, and all of the crate's `unsafe`, stay in here.

mod codegen;
mod compile;
mod convert;
#[allow(unsafe_code)]
mod locale;
mod meter;
mod native;
#[allow(unsafe_code)]
mod raw;
mod sampler;
mod sandbox;
mod script;
mod vm;
mod watchdog;

pub use locale::in_c_locale;
pub use raw::prefetch;
pub use sampler::Samples;
pub use sandbox::DataReader;
pub use script::{FIELDS, Script, Scripts};
pub use vm::Vm;
pub use watchdog::thread_time;

use crate::Problem;

/// Does work that runs scripts or walks users' data, on another stack if the game's thread has too little left.
/// Recursion through `gsub` goes 200 C calls deep before Luau stops it.
pub fn with_room<R>(work: impl FnOnce() -> R) -> R {
    const NEEDED_BYTES: usize = if cfg!(debug_assertions) { 1536 << 10 } else { 768 << 10 };
    stacker::maybe_grow(NEEDED_BYTES, 4 * NEEDED_BYTES, work)
}

/// Why a script did not run to its end.
#[derive(Clone, Debug)]
pub struct Fault {
    pub problem: Problem,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It raised an error, which it would do again in any replay.
    Threw,
    OutOfSteps,
    /// Its time went where steps are not counted, such as in matching a pattern.
    TookTooLong,
    AteMemory,
}

impl Cause {
    /// Whether finding it out has held the game up, and might not come about in a replay.
    pub fn is_dear(self) -> bool {
        matches!(self, Self::TookTooLong | Self::AteMemory)
    }
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        fault.problem
    }
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self { problem, cause: Cause::Threw }
    }
}

/// For calls into mlua that run no script, and so fail only when memory has run out.
fn internal(error: mlua::Error) -> Problem {
    Problem::new(format!("the script VM failed: {error}"))
}
