//! Runs data files.

use std::cell::Cell;
use std::time::Duration;

use super::compile::compile_data;
use super::convert::{Flaw, Purpose, from_lua};
use super::meter::Meter;
use super::{Sandbox, watchdog};
use crate::{Problem, Value, limits};

/// How long all of a project's data files may run together. They usually take a few milliseconds.
const DATA_BUDGET: Duration = Duration::from_secs(5);

/// Runs data files, in a VM that has no scripts and no host functions.
pub struct DataReader {
    sandbox: Sandbox,
    spent: Cell<Duration>,
    /// The size of all that the files have returned. One short file can make a great deal.
    bytes: Cell<usize>,
}

impl DataReader {
    pub fn new() -> Result<Self, Problem> {
        Sandbox::new().map(|sandbox| Self { sandbox, spent: Cell::default(), bytes: Cell::default() })
    }

    pub fn run(&self, file: &str, source: &str) -> Result<(Value, Vec<Flaw>), Problem> {
        if self.spent.get() > DATA_BUDGET {
            let limit = DATA_BUDGET.as_secs();
            return Err(Problem::new(format!(
                "the data files have run for {limit} s, so the rest were not read"
            )));
        }
        if self.bytes.get() > limits::DATA_BYTES {
            let limit = limits::DATA_BYTES >> 20;
            return Err(Problem::new(format!(
                "the data files have made more than {limit} MB, so the rest were not read"
            )));
        }
        let chunk = compile_data(&self.sandbox.lua, file, source)?;
        let started = watchdog::thread_time();
        let Meter { left, stop } = &self.sandbox.meter;
        let returned =
            self.sandbox.call(&chunk, (false, false, false, false, left, stop), file).inspect_err(|_| {
                // What a runaway file allocated must not be blamed on the next one.
                let _ = self.sandbox.lua.gc_collect();
            });
        let read = returned.map(|returned| from_lua(&returned, Purpose::Method));
        self.spent.update(|spent| spent + (watchdog::thread_time() - started));
        read.inspect(|(value, _)| self.bytes.update(|bytes| bytes + value.bytes()))
    }
}
