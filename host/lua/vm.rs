//! A VM with one revision's scripts in it. It keeps nothing of any agent between turns.

use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mlua::{Function, Lua, ObjectLike, Table};
use rustc_hash::{FxHashMap, FxHashSet};

use super::codegen::{self, Program, rules};
use super::compile::{compile_own, compile_script};
use super::convert::{Purpose, from_lua};
use super::raw::{Context, Engine, Pinned};
use super::sampler::{Sample, Samples, Stack, sampled};
use super::sandbox::{Sandbox, use_native_code};
use super::{Fault, Script, Scripts, internal, native};
use crate::agent::exchange::{self, flag};
use crate::agent::{Turn, column};
use crate::methods::Library;
use crate::methods::shape::Shape;
use crate::world::{Cell, Texts};
use crate::{Problem, Value, limits};

/// The processor time that a turn may take, whatever its steps. A stock turn takes a few microseconds.
const TURN_BUDGET: Duration = Duration::from_secs(1);
const LOOP: &str = "scripts/loop.lua";

pub struct Vm {
    sandbox: Sandbox,
    engine: Engine,
    bridge: Table,
    require: Function,
    scripts: Scripts,
    programs: FxHashMap<u64, (Pinned, Program)>,
    /// While it is being profiled: how long the scripts have run, and where they were found.
    sampled: Option<(Duration, Vec<Stack>)>,
    /// The shapes that would not compile. To try again on every turn would hold the game up.
    failed: FxHashMap<u64, Problem>,
    /// The addresses of the rule tables that the heap has been given room for.
    tables: FxHashSet<usize>,
    /// Whether any script's steps are counted.
    is_metered: bool,
    /// What keeps the texts whose codes the bridge has learned.
    texts: Texts,
}

/// The constants that the bridge's Lua shares with Rust, on one line so that its line numbers stay true.
fn constants() -> String {
    let cells = exchange::NAMED.iter().map(|&(name, index)| (name, index * 8));
    let columns =
        [("ID", column::ID), ("KIND", column::KIND), ("AGE", column::AGE), ("DISTANCE", column::DISTANCE)];
    let columns = columns.into_iter().chain([("IMPORTANCE", column::IMPORTANCE), ("AT", column::POS)]);
    let flags = [
        ("THINK_DUE", flag::THINK_DUE),
        ("ALIVE", flag::ALIVE),
        ("WATCHED", flag::WATCHED),
        ("NOTED", flag::NOTED),
        ("HOOKED", flag::HOOKED),
    ];
    let flags =
        flags.into_iter().chain([("HAS_MESSAGES", flag::HAS_MESSAGES), ("HAS_LEARNED", flag::HAS_LEARNED)]);
    let others =
        [("FIRST_MEMORY", Cell::memory(0).id() as u32 as usize), ("BOXED", (Cell::NIL.id() >> 32) as usize)];
    let all = cells.chain(columns.map(|(name, index)| (name, index * 8)));
    let all = all.chain(flags.map(|(name, bit)| (name, bit as usize))).chain(others);
    let all = all.chain([("SELF", native::SELF)]);
    all.map(|(name, value)| format!("local {name} = {value}; ")).collect()
}

/// The names of the additions to each module, in order.
fn additions(lua: &Lua, scripts: &Scripts) -> mlua::Result<Table> {
    let mut by_module = FxHashMap::<_, Vec<_>>::default();
    for script in scripts.iter() {
        if let Some(module) = script.adds_to.as_deref() {
            by_module.entry(module).or_default().push(script.module.as_str());
        }
    }
    lua.create_table_from(by_module)
}

/// A function that gives a module's file, and the line of an entry in it.
fn place_finder(lua: &Lua, scripts: &Scripts) -> mlua::Result<Function> {
    let scripts = scripts.clone();
    lua.create_function(move |_, (module, name): (String, Option<String>)| {
        let script = scripts.iter().find(|script| script.module == module);
        Ok(script.map(|script| (script.file.clone(), name.map_or(1, |name| script.line_of(&name)))).unzip())
    })
}

fn with_any_cure(scripts: &Scripts, problem: Problem) -> Problem {
    if !scripts.iter().any(|script| script.may_be_old && problem.file.as_ref() == Some(&script.file)) {
        return problem;
    }
    let cure = "if this copy of a stock script is from another release, `hotwit upgrade` cannot mend it: merge it by \
                hand, or delete it";
    Problem { message: format!("{}; {cure}", problem.message), ..problem }
}

impl Vm {
    /// Compiles and runs every script. All syntax errors are reported together.
    pub fn new(scripts: &Scripts) -> Result<Self, Vec<Problem>> {
        let sandbox = Sandbox::new(true).map_err(|problem| vec![problem])?;
        let (mut chunks, mut problems) = (Vec::new(), Vec::new());
        for script @ Script { module, .. } in scripts.iter() {
            // Declarations run once, and native code for them would only make every save slower.
            use_native_code(&sandbox.lua, !module.starts_with("fields.") && !module.starts_with("starters."));
            match compile_script(&sandbox.lua, script) {
                Ok(chunk) => chunks.push((module.as_str(), chunk)),
                Err(problem) => problems.push(problem),
            }
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        use_native_code(&sandbox.lua, true);
        Self::connect(sandbox, scripts, chunks).map_err(|problem| vec![with_any_cure(scripts, problem)])
    }

    fn connect(sandbox: Sandbox, scripts: &Scripts, chunks: Vec<(&str, Function)>) -> Result<Self, Problem> {
        let lua = &sandbox.lua;
        let bridge = compile_own(lua, "=bridge", &(constants() + include_str!("bridge/bridge.lua")))?;
        let api = compile_own(lua, "=api", &(constants() + include_str!("bridge/api.lua")))?;
        let aggro = compile_own(lua, "=aggro", include_str!("bridge/aggro.lua"))?;
        let board = compile_own(lua, "=board", include_str!("bridge/board.lua"))?;
        let require = compile_own(lua, "=require", include_str!("bridge/require.lua"))?;
        let join_hooks = compile_own(lua, "=hooks", include_str!("bridge/hooks.lua"))?;
        let wire = || {
            let (engine, native) = (Engine::new(lua)?, native::functions(lua)?);
            let bridge: Table = bridge.call((&native, &engine.exchange, &sandbox.rawset))?;
            bridge.set("meter", &sandbox.meter.left)?;
            bridge.set("stop", &sandbox.meter.stop)?;
            let (offered, link): (Table, Function) = api.call((&native, &bridge))?;
            offered.set("aggro", aggro.call::<Table>((&native, &bridge))?)?;
            offered.set("board", board.call::<Table>(&native)?)?;
            let chunks = lua.create_table_from(chunks)?;
            let (require, hook_files): (Function, Function) = require.call((
                chunks,
                offered,
                &bridge,
                additions(lua, scripts)?,
                place_finder(lua, scripts)?,
            ))?;
            let link = link.bind((&require, hook_files, join_hooks.call::<Function>(())?))?;
            sandbox.wiring.set("require", &require)?;
            sandbox.wiring.set("random", native.get::<Function>("random")?)?;
            Ok((engine, bridge, require, link))
        };
        let (engine, bridge, require, link) = wire().map_err(internal)?;
        sandbox.call(&link, (), LOOP)?;
        // So that a clash is found at once, even in a table that nothing has asked for yet.
        for script in scripts.iter() {
            if let Some(module) = script.adds_to.as_deref().filter(|module| *module != super::FIELDS) {
                sandbox.call(&require, module, &script.file)?;
            }
        }
        Ok(Self {
            sandbox,
            engine,
            bridge,
            require,
            scripts: scripts.clone(),
            programs: <_>::default(),
            sampled: None,
            failed: <_>::default(),
            tables: <_>::default(),
            is_metered: scripts.iter().any(|script| !script.is_stock),
            texts: Texts::default(),
        })
    }

    pub fn scripts(&self) -> &Scripts {
        &self.scripts
    }

    /// The file of a module, or of an addition.
    pub fn file_of(&self, module: &str) -> String {
        let script = self.scripts.iter().find(|script| script.module == module);
        script
            .map_or_else(|| format!("scripts/{}.lua", module.replace('.', "/")), |script| script.file.clone())
    }

    pub fn additions_to<'a>(&'a self, module: &'a str) -> impl Iterator<Item = &'a Script> {
        self.scripts.iter().filter(move |script| script.adds_to.as_deref() == Some(module))
    }

    pub fn planner_kinds(&self) -> Vec<String> {
        let kinds = self.scripts.iter().filter_map(|script| script.module.strip_prefix("planners."));
        kinds.filter(|kind| !kind.contains('.')).map(String::from).collect()
    }

    /// What a script returns, or one key of that, with `true` for each function.
    pub fn declared(&self, module: &str, key: Option<&str>) -> Result<Value, Problem> {
        let file = self.file_of(module);
        let mut value = self.sandbox.call(&self.require, module, &file)?;
        if let (mlua::Value::Table(table), Some(key)) = (&value, key) {
            value = table.raw_get(key).map_err(internal)?;
        }
        let (value, flaws) = from_lua(&value, Purpose::Declaration);
        flaws.first().map_or(Ok(value), |flaw| Err(Problem::at(&file, 1, flaw.to_string())))
    }

    /// Calls one function of a script with plain data, outside any agent's turn.
    #[cfg(feature = "tuning")]
    pub fn call(&self, module: &str, function: &str, args: &[Value]) -> Result<Value, Problem> {
        let file = self.file_of(module);
        let module = self.sandbox.call(&self.require, module, &file)?;
        let found = module.as_table().and_then(|module| module.raw_get::<Function>(function).ok());
        let found = found
            .ok_or_else(|| Problem::at(&file, 1, format!("this script needs a `{function}` function")))?;
        let result = self.sandbox.call(&found, args.iter().collect::<mlua::Variadic<_>>(), &file)?;
        let (value, flaws) = from_lua(&result, Purpose::Method);
        flaws.first().map_or(Ok(value), |flaw| {
            Err(Problem::at(&file, 1, format!("in what `{function}` gives, {flaw}")))
        })
    }

    /// What a consideration's curve makes of a number from 0 to 1.
    #[cfg(feature = "editor")]
    pub fn bend(&self, consideration: &Value, x: f64) -> Result<f64, Problem> {
        const CURVES: &str = "scripts/curves.lua";
        let curves = self.sandbox.call(&self.require, "curves", CURVES)?;
        let curve = curves.as_table().and_then(|all| all.raw_get::<Table>(&consideration["curve"]).ok());
        let Some(bend) = curve.and_then(|curve| curve.raw_get::<Function>("bend").ok()) else { return Ok(x) };
        let (y, _) = from_lua(&self.sandbox.call(&bend, (x, consideration), CURVES)?, Purpose::Method);
        Ok(y.as_number().unwrap_or(0.0).clamp(0.0, 1.0))
    }

    /// Compiles a shape now, if that has not been done, so that its first turn does not have to.
    pub fn prepare(&mut self, library: &Library, shape: &Shape) -> Result<(), Problem> {
        if let Some(problem) = self.failed.get(&shape.key) {
            return Err(problem.clone());
        }
        if let Entry::Vacant(vacant) = self.programs.entry(shape.key) {
            // Compiled minds come on top of the scripts' heap. The collector wants as much again to work in.
            let lua = &self.sandbox.lua;
            let (limit, used) = (lua.set_memory_limit(0).map_err(internal)?, lua.used_memory());
            let built = codegen::build(lua, &self.bridge, library, shape);
            let built =
                built.and_then(|(turn, program)| Ok((self.engine.pin(&turn).map_err(internal)?, program)));
            let tables =
                shape.tables.iter().filter(|(_, table)| self.tables.insert(Arc::as_ptr(table).addr()));
            let room = 2 * lua.used_memory().saturating_sub(used)
                + tables.map(|(_, it)| rules::room_for(it)).sum::<usize>();
            lua.set_memory_limit((limit + room).min(16 * limits::LUA_HEAP_BYTES)).map_err(internal)?;
            vacant.insert(built.inspect_err(|it| drop(self.failed.insert(shape.key, it.clone())))?);
        }
        Ok(())
    }

    /// How many shapes it has compiled. It never lets one go.
    pub fn shapes(&self) -> usize {
        self.programs.len()
    }

    pub fn set_sampling(&mut self, on: bool) {
        if on != self.sampled.is_some() {
            self.sampled = on.then(<_>::default);
            self.sandbox.watchdog.set_sampling(on);
        }
    }

    /// Those of the last turn, which was of this shape.
    pub fn take_samples(&mut self, shape: &Shape) -> Samples {
        let (time, stacks) = self.sampled.as_mut().map(std::mem::take).unwrap_or_default();
        let parts = self.programs.get(&shape.key).map_or(&[][..], |(_, program)| &program.parts);
        Samples { time, taken: stacks.into_iter().map(|stack| Sample::new(stack, parts)).collect() }
    }

    /// Runs one turn, and commits it to the agent if it comes to its end within the steps. Those are left at what it
    /// has not used.
    pub fn run(&mut self, library: &Library, turn: &mut Turn<'_>, steps: &mut f64) -> Result<(), Fault> {
        let resolved = turn.resolved;
        let Some((function, Program { block, .. })) = self.programs.get_mut(&resolved.shape.key) else {
            self.prepare(library, &resolved.shape)?;
            return self.run(library, turn, steps);
        };
        if self.is_metered {
            self.sandbox.meter.allow(*steps);
        }
        let failed = |error: mlua::Error| self.sandbox.fault(mlua::Value::Error(error.into()), LOOP);
        if !self.texts.is(&turn.world.texts) {
            self.bridge.call_function::<()>("forget_texts", ()).map_err(failed)?;
            self.texts = turn.world.texts.clone();
        }
        block.hold(resolved, &turn.agent.lessons).map_err(failed)?;
        turn.load(self.engine.cells());
        let mut run = || {
            self.sandbox.watchdog.guard(|| self.engine.run(*function, Context { turn, block }, TURN_BUDGET))
        };
        let thought = match &mut self.sampled {
            None => run(),
            Some((time, stacks)) => {
                let (started, (thought, taken)) = (Instant::now(), sampled(run));
                (*time, *stacks) = (started.elapsed(), taken);
                thought
            }
        };
        if self.is_metered {
            *steps = self.sandbox.meter.steps_left();
        }
        let cells = self.engine.cells();
        let outcome = match thought.filter(|_| *steps >= 0.0) {
            None => {
                let error = self.sandbox.lua.named_registry_value(Engine::ERROR).unwrap_or_default();
                Err(self.sandbox.fault(error, LOOP))
            }
            Some(thought) => match turn.check_size(cells) {
                Ok(()) => {
                    turn.commit(cells, thought);
                    Ok(())
                }
                Err(cause) => Err(Problem::at(LOOP, 1, cause).into()),
            },
        };
        turn.wipe(cells);
        outcome
    }
}
