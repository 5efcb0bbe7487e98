//! A Luau VM and its guards: it reaches nothing outside, and no script can hang it or use up the game's memory.

pub mod compile;
pub mod convert;
mod data;
#[allow(unsafe_code)]
pub mod locale;
mod meter;
#[allow(unsafe_code)]
mod raw;
mod sameness;
pub mod sampler;
mod script;
pub mod watchdog;

use std::sync::LazyLock;
use std::time::Duration;

use mlua::{Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table};

pub use self::data::DataReader;
pub use self::locale::in_c_locale;
use self::meter::Meter;
pub use self::meter::span;
use self::raw::Interrupt;
pub use self::raw::{compile_natively, locating_handler};
pub use self::sampler::Samples;
pub use self::script::{FIELDS, Modules, Script, Scripts};
use self::watchdog::Watchdog;
pub use self::watchdog::thread_time;
use crate::base::with_room;
use crate::{Problem, ProblemKind, limits};

/// The processor time that a file may take while it loads, whatever its steps.
const LOAD_BUDGET: Duration = Duration::from_secs(3);

const ENDLESS: &str = "this ran for too long and was stopped; is there an endless loop?";

pub struct Sandbox {
    pub lua: Lua,
    pub meter: Meter,
    pub watchdog: Watchdog,
    /// Where `require` and `math.random` look for their meaning.
    pub wiring: Table,
    /// Scripts do not have it, but the bridge needs it.
    pub rawset: Function,
    /// Likewise: theirs has a guard.
    pub table_move: Function,
    xpcall: Function,
    handler: Function,
}

/// `HOTWIT_NATIVE_CODE`, if that is 0 or 1.
pub static WANTS_NATIVE_CODE: LazyLock<Option<bool>> = LazyLock::new(|| {
    let wish = std::env::var("HOTWIT_NATIVE_CODE").ok()?;
    ["0", "1"].contains(&&*wish).then_some(wish == "1")
});

/// For the chunks that are loaded from now on. Where the system refuses executable memory, Luau interprets them.
#[cfg_attr(not(jit), allow(unused_variables))]
pub fn use_native_code(lua: &Lua, on: bool) {
    #[cfg(jit)]
    lua.enable_jit(on && *WANTS_NATIVE_CODE != Some(false));
}

impl Sandbox {
    pub fn new() -> Result<Self, Problem> {
        hotwit_luau::use_portable_maths();
        let build = || {
            let libraries = StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8 | StdLib::BIT;
            let lua = Lua::new_with(libraries | StdLib::BUFFER | StdLib::VECTOR, LuaOptions::new())?;
            lua.set_memory_limit(limits::LUA_HEAP_BYTES)?;
            use_native_code(&lua, false);
            let rawset = lua.globals().get("rawset")?;
            let table_move = lua.globals().get::<Table>("table")?.get("move")?;
            let sort = lua.globals().get::<Table>("table")?.get("sort")?;
            let xpcall = lua.globals().get("xpcall")?;
            let log = lua.create_function(|_, text: mlua::LuaString| {
                tracing::info!(target: "hotwit::script", "{}", text.display());
                Ok(())
            })?;
            let wiring = lua.load(include_str!("sandbox.lua")).set_name("=sandbox").call(log)?;
            sameness::install(&lua, sort)?;
            lua.sandbox(true)?;
            lua.globals().set_readonly(true);
            let watchdog = Watchdog::new(Interrupt::new(&lua)).map_err(mlua::Error::external)?;
            let handler = raw::locating_handler(&lua)?;
            let meter = Meter::new(&lua)?;
            Ok(Self { handler, lua, meter, watchdog, wiring, rawset, table_move, xpcall })
        };
        in_c_locale(build).map_err(internal)
    }

    /// Calls a function that may run users' code. `file` gets the blame when no line can.
    pub fn call(
        &self,
        function: &Function,
        args: impl IntoLuaMulti,
        file: &str,
    ) -> Result<mlua::Value, Problem> {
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
    pub fn fault(&self, error: mlua::Value, file: &str) -> Problem {
        fault(error, file, self.meter.steps_left() < 0.0)
    }
}

/// Turns the error that the last call ended with into words and a place.
fn fault(error: mlua::Value, file: &str, is_out_of_steps: bool) -> Problem {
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

    let (kind, message) = match message.as_str() {
        _ if is_out_of_steps => (ProblemKind::OutOfSteps, ENDLESS.into()),
        _ if watchdog::ran_out() => (ProblemKind::OutOfTime, ENDLESS.into()),
        "not enough memory" => (
            ProblemKind::OutOfMemory,
            format!("this used up the scripts' {} MB and was stopped", limits::LUA_HEAP_BYTES >> 20),
        ),
        "attempt to modify a readonly table" => (
            ProblemKind::ScriptFailed,
            "globals, libraries and Methods cannot be changed; is a `local` missing?".into(),
        ),
        _ => (ProblemKind::ScriptFailed, message.chars().take(1000).collect::<String>()),
    };
    Problem::at(&place.0, place.1, message).of_kind(kind)
}

/// For calls into mlua that run no script, and so fail only when memory has run out.
pub fn internal(error: mlua::Error) -> Problem {
    Problem::new(format!("the script VM failed: {error}"))
}
