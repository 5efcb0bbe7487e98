//! Turns Lua's source into functions. A name that starts with `@` is a user's file, and one with `=` the host's own.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Lua};

use super::meter::metered;
use super::sameness::WHOLE_FROM;
use super::{Script, in_c_locale, internal};
use crate::Problem;
use crate::base::lock;

/// So that what is kept stays small: the most chunks, and the longest source.
const MOST_KEPT: usize = 256;
const LONGEST_KEPT: usize = 64 << 10;

/// What newer Luas allow and Luau does not, with what to write instead.
const NEWER_SYNTAX: [(&str, &str); 7] = [
    ("goto ", "there is no `goto` here; use a loop or a function"),
    ("::", "there are no labels here; use a loop or a function"),
    ("<const>", "there is no `<const>` here; a plain `local` will do"),
    ("<close>", "there is no `<close>` here"),
    ("<<", "there is no `<<` here; use bit32.lshift"),
    (">>", "there is no `>>` here; use bit32.rshift"),
    (" & ", "there is no `&` here; use `and`, or bit32.band"),
];

pub fn compile(lua: &Lua, name: &str, source: &str) -> Result<Function, Problem> {
    load(lua, name, &bytecode(name, source)?)
}

/// Compiles a part of the bridge.
pub fn compile_own(lua: &Lua, name: &str, source: &str) -> Result<Function, Problem> {
    load(lua, name, &kept(name, source, || bytecode(name, source))?)
}

/// Compiles a script. Its chunk takes the exchange, the bridge's table of names, getter and setter, and the meter.
/// `rewrite` gives a faster form of a source, if it has one, and is told whether that is stock.
pub fn compile_script(
    lua: &Lua,
    Script { file, source, is_stock, .. }: &Script,
    rewrite: fn(&str, bool) -> Option<String>,
) -> Result<Function, Problem> {
    let name = format!("@{file}");
    let compile = if *is_stock { bytecode } else { teams_bytecode };
    let wrapped = |prologue: &str, source: &str| {
        let inlined =
            rewrite(source, *is_stock).and_then(|it| compile(&name, &format!("{prologue}{it}")).ok());
        inlined.map_or_else(|| compile(&name, &in_function(prologue, source)), Ok)
    };
    let make = || {
        bytecode(&name, source)?;
        let metered = (!is_stock).then(|| metered(source)).flatten();
        metered.and_then(|it| wrapped(&it.prologue, &it.source).ok()).map_or_else(|| wrapped("", source), Ok)
    };
    load(lua, &name, &kept(&name, source, make)?)
}

/// Compiles a Method or another data file. Its chunk takes what a script's does.
pub fn compile_data(lua: &Lua, file: &str, source: &str) -> Result<Function, Problem> {
    let name = format!("@{file}");
    let plain = teams_bytecode(&name, source)?;
    let may_go_round = ["do", "repeat", "function", "next"].iter().any(|word| source.contains(word));
    let metered = may_go_round.then(|| metered(source)).flatten();
    let metered = metered.and_then(|it| teams_bytecode(&name, &in_function(&it.prologue, &it.source)).ok());
    load(lua, &name, &metered.unwrap_or(plain))
}

/// So that the source cannot reach the chunk's arguments.
fn in_function(prologue: &str, source: &str) -> String {
    format!("{prologue}return (function(...) {source}\nend)()")
}

/// Every thread's VM has the same scripts, and a save changes few of them, so each name's last bytecode is kept.
fn kept(
    name: &str,
    source: &str,
    make: impl FnOnce() -> Result<Vec<u8>, Problem>,
) -> Result<Arc<[u8]>, Problem> {
    type SourceAndBytecode = (String, Arc<[u8]>);
    static KEPT: Mutex<BTreeMap<String, SourceAndBytecode>> = Mutex::new(BTreeMap::new());
    let all = || lock(&KEPT);

    if let Some((_, bytecode)) = all().get(name).filter(|(from, _)| from == source) {
        return Ok(bytecode.clone());
    }
    let bytecode = Arc::<[u8]>::from(make()?);
    let mut all = all();
    if source.len() <= LONGEST_KEPT {
        if all.len() >= MOST_KEPT {
            all.clear();
        }
        all.insert(name.into(), (source.into(), bytecode.clone()));
    }
    Ok(bytecode)
}

fn load(lua: &Lua, name: &str, bytecode: &[u8]) -> Result<Function, Problem> {
    lua.load(bytecode).set_name(name).set_mode(ChunkMode::Binary).into_function().map_err(internal)
}

fn bytecode(name: &str, source: &str) -> Result<Vec<u8>, Problem> {
    bytecode_without(name, source, &[])
}

fn teams_bytecode(name: &str, source: &str) -> Result<Vec<u8>, Problem> {
    bytecode_without(name, source, &WHOLE_FROM.map(|(function, _)| function))
}

fn bytecode_without(name: &str, source: &str, builtins: &[&str]) -> Result<Vec<u8>, Problem> {
    // Builtins are compiled in whether or not they are still there. Native code would fuse a `lerp`.
    let compiler = Compiler::new().set_optimization_level(2).set_type_info_level(1);
    let compiler =
        compiler.set_disabled_builtins([&["rawset", "math.lerp", "vector.lerp"], builtins].concat());
    in_c_locale(|| compiler.compile(source)).map_err(|error| {
        let mlua::Error::SyntaxError { message, .. } = &error else { return internal(error) };
        let (line, cause) = message.split_once(": ").unwrap_or(("1", message));
        let line = line.trim_start_matches(':').parse().unwrap_or(1_u32).max(1);
        let text = source.lines().nth(line as usize - 1).unwrap_or("");
        let hint = NEWER_SYNTAX.iter().find(|(syntax, _)| text.contains(syntax));
        Problem::at(&name[1..], line, hint.map_or(cause.into(), |(_, hint)| format!("{cause}; {hint}")))
    })
}
