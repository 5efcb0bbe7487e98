//! A Luau VM that a script can neither leave nor bring down, and that says where a script failed.

use std::cell::Cell;
use std::time::Duration;

use mlua::{Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table};

use super::compile::compile_data;
use super::convert::{Flaw, Purpose, from_lua};
use super::meter::Meter;
use super::raw::{self, Interrupt};
use super::watchdog::{self, Watchdog};
use super::{Cause, Fault, in_c_locale, internal, with_room};
use crate::{Problem, Value, limits};

/// The processor time that a file may take while it loads, whatever its steps.
const LOAD_BUDGET: Duration = Duration::from_secs(3);

/// How long all of a project's data files may run together. They usually take a few milliseconds.
const DATA_BUDGET: Duration = Duration::from_secs(5);

const ENDLESS: &str = "this ran for too long and was stopped; is there an endless loop?";

pub struct Sandbox {
    pub lua: Lua,
    pub meter: Meter,
    pub watchdog: Watchdog,
    /// Where `require` and `math.random` look for their meaning.
    pub wiring: Table,
    /// Scripts do not have it, but the bridge needs it.
    pub rawset: Function,
    xpcall: Function,
    handler: Function,
}

/// For the chunks that are loaded from now on. Where the system refuses executable memory, Luau interprets them.
#[cfg_attr(not(jit), allow(unused_variables))]
pub fn use_native_code(lua: &Lua, on: bool) {
    #[cfg(jit)]
    lua.enable_jit(on);
}

impl Sandbox {
    pub fn new(native_code: bool) -> Result<Self, Problem> {
        let build = || {
            let libraries = StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8 | StdLib::BIT;
            let lua = Lua::new_with(libraries | StdLib::BUFFER | StdLib::VECTOR, LuaOptions::new())?;
            lua.set_memory_limit(limits::LUA_HEAP_BYTES)?;
            use_native_code(&lua, false);
            let (rawset, xpcall) = (lua.globals().get("rawset")?, lua.globals().get("xpcall")?);
            let log = lua.create_function(|_, text: mlua::LuaString| {
                tracing::info!(target: "hotwit::script", "{}", text.display());
                Ok(())
            })?;
            let wiring = lua.load(include_str!("bridge/sandbox.lua")).set_name("=sandbox").call(log)?;
            lua.sandbox(true)?;
            lua.globals().set_readonly(true);
            use_native_code(&lua, native_code);
            let watchdog = Watchdog::new(Interrupt::new(&lua)).map_err(mlua::Error::external)?;
            let (handler, meter) = (raw::locating_handler(&lua)?, Meter::new(&lua)?);
            Ok(Self { handler, lua, meter, watchdog, wiring, rawset, xpcall })
        };
        in_c_locale(build).map_err(internal)
    }

    /// Calls a function that may run users' code. `file` gets the blame when no line can.
    pub fn call(
        &self,
        function: &Function,
        args: impl IntoLuaMulti,
        file: &str,
    ) -> Result<mlua::Value, Fault> {
        watchdog::start_budget(LOAD_BUDGET);
        self.meter.allow(limits::STEPS_IN_LOAD);
        let call = || self.watchdog.guard(|| self.xpcall.call((function, &self.handler, args)));
        match with_room(|| in_c_locale(call)) {
            Ok((true, result)) if self.meter.steps_left() >= 0.0 => Ok(result),
            Ok((_, error)) => Err(self.fault(error, file)),
            Err(error) => Err(self.fault(mlua::Value::Error(error.into()), file)),
        }
    }

    /// Why the last call has failed.
    pub fn fault(&self, error: mlua::Value, file: &str) -> Fault {
        fault(error, file, self.meter.steps_left() < 0.0)
    }
}

/// Turns the error that the last call ended with into words and a place.
fn fault(error: mlua::Value, file: &str, is_out_of_steps: bool) -> Fault {
    fn root_cause(error: &mlua::Error) -> String {
        match error {
            mlua::Error::CallbackError { cause, .. } => root_cause(cause),
            mlua::Error::RuntimeError(message) | mlua::Error::MemoryError(message) => message.clone(),
            other => other.to_string(),
        }
    }
    let mut place = raw::take_failure_place().unwrap_or((file.into(), 1));
    let mut message = match &error {
        mlua::Value::String(text) => text.to_string_lossy(),
        mlua::Value::Error(error) => root_cause(error),
        other => format!("the script raised a {} as an error", other.type_name()),
    };
    if let Some((at, rest)) = message.split_once(": ")
        && let Some((file, line)) = at.rsplit_once(':')
        && let Ok(line) = line.parse()
    {
        if file.ends_with(".lua") && file.len() <= limits::NAME_BYTES {
            place = (file.into(), line);
        }
        message = rest.into();
    }

    let (cause, message) = match message.as_str() {
        _ if is_out_of_steps => (Cause::OutOfSteps, ENDLESS.into()),
        _ if watchdog::ran_out() => (Cause::TookTooLong, ENDLESS.into()),
        "not enough memory" => (
            Cause::AteMemory,
            format!("this used up the scripts' {} MB and was stopped", limits::LUA_HEAP_BYTES >> 20),
        ),
        "attempt to modify a readonly table" => {
            (Cause::Threw, "globals, libraries and Methods cannot be changed; is a `local` missing?".into())
        }
        _ => (Cause::Threw, message.chars().take(1000).collect::<String>()),
    };
    Fault { problem: Problem::at(&place.0, place.1, message), cause }
}

/// Runs data files, in a VM that has no scripts and no host functions.
pub struct DataReader {
    sandbox: Sandbox,
    spent: Cell<Duration>,
    /// The size of all that the files have returned. One short file can make a great deal.
    bytes: Cell<usize>,
}

impl DataReader {
    pub fn new() -> Result<Self, Problem> {
        Sandbox::new(false).map(|sandbox| Self { sandbox, spent: Cell::default(), bytes: Cell::default() })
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
        let (chunk, started) = (compile_data(&self.sandbox.lua, file, source)?, watchdog::thread_time());
        let Meter { left, stop } = &self.sandbox.meter;
        let returned =
            self.sandbox.call(&chunk, (false, false, false, false, left, stop), file).inspect_err(|_| {
                // What a runaway file allocated must not be blamed on the next one.
                let _ = self.sandbox.lua.gc_collect();
            });
        let read = returned.map(|returned| from_lua(&returned, Purpose::Method));
        self.spent.update(|spent| spent + (watchdog::thread_time() - started));
        Ok(read.inspect(|(value, _)| self.bytes.update(|bytes| bytes + value.bytes()))?)
    }
}
